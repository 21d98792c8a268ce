# yaml-language-server: $schema=../../schemas/contract.json
# No tool accepts a proposal or moves the phase. Those actions are the person's.
toolpact: 1
name: review
domain: domain.yaml
tools:
  - name: get_review
    title: Read the overview
    description: Returns the agreement's title, the phase of the review, and how many clauses, flags and pending proposals there are.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true}

  - name: list_clauses
    title: List clauses
    description: Returns the id and topic of each clause, in order, without the wording.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true}

  - name: read_clause
    title: Read a clause
    description: Returns one clause as it stands now, with the edits that the person has accepted.
    inputSchema:
      type: object
      properties:
        clauseId: &clause {type: string, description: "The id of a clause, such as c4."}
      required: [clauseId]
      additionalProperties: false
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: list_flags
    title: List flags
    description: Returns the risks that have been flagged so far, each with its severity and consequence.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true}

  - name: list_proposals
    title: List proposals
    description: Returns every proposal with its old and new wording, its status, and the person's reason if they rejected it.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: search_clauses
    title: Search clauses
    description: Finds the clauses whose topic or wording holds a phrase, in any letter case. Returns them in full.
    availableWhen: [analysis, redlining]
    inputSchema:
      type: object
      properties:
        query: {type: string, minLength: 1, description: The phrase to look for.}
      required: [query]
      additionalProperties: false
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: compare_with_playbook
    title: Compare with the playbook
    description: Returns one clause beside the usual position on its topic, or null if the playbook has none.
    availableWhen: [analysis, redlining]
    inputSchema:
      type: object
      properties:
        clauseId: *clause
      required: [clauseId]
      additionalProperties: false
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: flag_risky_clause
    title: Flag a risk
    description: Notes for the person that a clause is risky. The agreement stays as it is. Returns the flag.
    availableWhen: [analysis, redlining]
    inputSchema:
      type: object
      properties:
        clauseId: *clause
        severity: {type: string, enum: [low, medium, high], description: How much harm it could do.}
        consequence: {type: string, minLength: 1, maxLength: 400, description: "What could happen, in plain words."}
      required: [clauseId, severity, consequence]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: propose_edit
    title: Propose an edit
    description: Suggests new wording for one clause. Nothing changes until the person accepts. Returns the proposal.
    availableWhen: [redlining]
    inputSchema:
      type: object
      properties:
        clauseId: *clause
        proposedText: &text {type: string, minLength: 1, maxLength: 2000, description: The complete new wording.}
        rationale: &rationale {type: string, minLength: 1, maxLength: 400, description: Why the person should accept it.}
      required: [clauseId, proposedText, rationale]
      additionalProperties: false
    annotations: {readOnlyHint: false, untrustedContentHint: true}

  - name: propose_insertion
    title: Propose a new clause
    description: Suggests adding a clause after an existing one, for the person to accept or reject. Returns the proposal.
    availableWhen: [redlining]
    inputSchema:
      type: object
      properties:
        afterClauseId: *clause
        proposedText: *text
        rationale: *rationale
      required: [afterClauseId, proposedText, rationale]
      additionalProperties: false
    annotations: {readOnlyHint: false, untrustedContentHint: true}

  - name: propose_deletion
    title: Propose a deletion
    description: Suggests striking out a whole clause, which stays in force unless the person agrees. Returns the proposal.
    availableWhen: [redlining]
    inputSchema:
      type: object
      properties:
        clauseId: *clause
        rationale: *rationale
      required: [clauseId, rationale]
      additionalProperties: false
    annotations: {readOnlyHint: false, untrustedContentHint: true}

  - name: withdraw_proposal
    title: Withdraw a proposal
    description: Takes back a proposal that is still pending, so that the person need not decide on it.
    availableWhen: [redlining]
    inputSchema:
      type: object
      properties:
        proposalId: {type: string, description: The id of the proposal.}
      required: [proposalId]
      additionalProperties: false
    annotations: {readOnlyHint: false}
