# yaml-language-server: $schema=../../schemas/domain.json
# A person and an agent review one synthetic agreement. The agent can suggest anything and change nothing.
# Its proposals hold old and new text and can be superseded, so they are ordinary state, with the person's own actions.
toolpact: 1
name: review
state:
  title: Master Services Agreement
  phase: analysis
  clauses:
    - {id: c1, topic: services, text: The Supplier provides the services described in each order.}
    - {id: c2, topic: term, text: "This Agreement renews for three years at a time, unless the Customer objects 180 days ahead."}
    - {id: c3, topic: payment, text: Invoices are due 30 days after receipt.}
    - {id: c4, topic: pricing, text: The Supplier may raise its prices at any time without notice.}
    - {id: c5, topic: confidentiality, text: Each party keeps the other's confidential information secret for five years.}
    - {id: c6, topic: ownership, text: "The Supplier owns all work, including whatever the Customer contributes."}
    - {id: c7, topic: data, text: The Supplier processes personal data only on the Customer's instructions.}
    - {id: c8, topic: warranty, text: The Supplier performs the services with reasonable skill and care.}
    - {id: c9, topic: liability, text: The Supplier's liability is capped at 100 dollars. The Customer's is unlimited.}
    - {id: c10, topic: indemnity, text: Each party covers third-party claims that its own breach causes.}
    - {id: c11, topic: termination, text: The Supplier may terminate at will. The Customer may not.}
    - {id: c12, topic: assignment, text: Neither party may assign this Agreement without the other's consent.}
    - {id: c13, topic: law, text: The law of the Customer's home country governs this Agreement.}
  playbook:
    term: Renewal for one year at most, with 60 days to object.
    payment: Payment within 30 to 45 days.
    pricing: One rise a year at most, with 90 days' notice.
    ownership: Each party keeps what it brought, and the Customer owns what it paid for.
    liability: The same cap for both, of at least a year's fees.
    termination: Both may leave on the same notice.
  insertedClauses: []
  flags: []
  proposals: {}
view: {phase: analysis, focus: null, pending: 0}

phases:
  analysis: state.phase == 'analysis'
  redlining: state.phase == 'redlining'
  executed: state.phase == 'executed'

conditions:
  proposal_pending: state.proposals.exists(id, state.proposals[id].status == 'pending_human_approval')

invariants:
  only_the_person_changes_the_agreement: actor == 'person' || state.clauses == before.clauses
  only_the_person_moves_the_phase: actor == 'person' || state.phase == before.phase
  only_the_person_accepts: >-
    actor == 'person' || state.proposals == before.proposals ||
    state.proposals.all(id, state.proposals[id].status != 'accepted' || state.proposals[id] == get(before.proposals, id))
  an_executed_agreement_is_frozen: before.phase != 'executed' || state == before

guards:
  clause_exists: {find: clause, in: state.clauses, id: input.clauseId}
  still_pending:
    - {find: proposal, in: state.proposals, id: input.proposalId}
    - require: proposal.status == 'pending_human_approval'
      code: NOT_PENDING
      message: ${proposal.id} is ${proposal.status}
      recovery: List the proposals, and pick a pending one.

routines:
  stage:
    - let:
        id: ${nextId('proposal', state.proposals)}
    - set:
        state.proposals[id]:
          id: ${id}
          kind: ${kind}
          status: pending_human_approval
          author: ${actor}
          clauseId: ${clause.id}
          originalText: ${clause.text}
          proposedText: ${get(input, 'proposedText')}
          rationale: ${input.rationale}

x-inputs:
  - &text {type: string, minLength: 1, maxLength: 2000}
  - &rationale {type: string, minLength: 1, maxLength: 400}
x-pending: &pending
  pending: ${size(values(state.proposals).filter(p, p.status == 'pending_human_approval'))}

effects:
  get_review:
    result:
      title: ${state.title}
      phase: ${state.phase}
      clauses: ${size(state.clauses)}
      flags: ${size(state.flags)}
      <<: *pending

  list_clauses:
    result: ${state.clauses.map(c, without(c, 'text'))}

  read_clause:
    untrusted: true
    inputs: {clauseId: string}
    steps: {guard: clause_exists}
    view:
      focus: ${clause.id}
    result: ${clause}

  list_flags:
    result: ${state.flags}

  list_proposals:
    untrusted: true
    result: ${values(state.proposals)}

  search_clauses:
    when: [analysis, redlining]
    untrusted: true
    inputs: {query: string}
    result: ${state.clauses.filter(c, (c.topic + ' ' + c.text).lowerAscii().contains(input.query.lowerAscii()))}

  compare_with_playbook:
    when: [analysis, redlining]
    untrusted: true
    inputs: {clauseId: string}
    steps: {guard: clause_exists}
    view:
      focus: ${clause.id}
    result:
      ...: ${clause}
      usualPosition: ${get(state.playbook, clause.topic)}

  flag_risky_clause:
    when: [analysis, redlining]
    inputs:
      clauseId: string
      severity: [low, medium, high]
      consequence: *rationale
    steps:
      - guard: clause_exists
      - let:
          flag:
            id: ${nextId('flag', state.flags)}
            ...: ${input}
      - append:
          state.flags: ${flag}
    view:
      focus: ${clause.id}
    result: ${flag}

  propose_edit:
    when: redlining
    untrusted: true
    inputs: {clauseId: string, proposedText: *text, rationale: *rationale}
    steps: [{guard: clause_exists}, {let: {kind: edit}}, {do: stage}]
    view: *pending
    result: &staged
      proposalId: ${id}
      ...: ${without(state.proposals[id], 'id')}

  propose_insertion:
    when: redlining
    untrusted: true
    inputs: {afterClauseId: string, proposedText: *text, rationale: *rationale}
    steps: [{find: clause, in: state.clauses, id: input.afterClauseId}, {let: {kind: insertion}}, {do: stage}]
    view: *pending
    result: *staged

  propose_deletion:
    when: redlining
    untrusted: true
    inputs: {clauseId: string, rationale: *rationale}
    steps: [{guard: clause_exists}, {let: {kind: deletion}}, {do: stage}]
    view: *pending
    result: *staged

  withdraw_proposal:
    when: redlining
    inputs: {proposalId: string}
    steps:
      - guard: still_pending
      - set: {proposal.status: withdrawn}
    view: *pending

  accept:
    by: person
    description: Applies a proposal. It is the one action that changes the agreement.
    when: [analysis, redlining]
    inputs: {proposalId: string}
    steps:
      - guard: still_pending
      - {find: clause, in: state.clauses, id: proposal.clauseId}
      - set: {proposal.status: accepted}
      - if: proposal.kind == 'edit'
        set:
          clause.text: ${proposal.proposedText}
      - if: proposal.kind == 'deletion'
        remove: clause
      - if: proposal.kind == 'insertion'
        steps:
          - let:
              added:
                id: ${nextId('new', state.insertedClauses)}
                topic: ${clause.topic}
                text: ${proposal.proposedText}
          - append:
              state.insertedClauses: ${added.id}
          - set:
              state.clauses: "${state.clauses.map(c, c.id == clause.id ? [c, added] : [c]).flatten()}"
      # Whatever was drafted on the text that has just changed can no longer be accepted.
      - each: other
        in: state.proposals
        where: proposal.kind != 'insertion' && other.clauseId == clause.id && other.status == 'pending_human_approval'
        steps:
          - set: {other.status: superseded}
    view: *pending

  reject:
    by: person
    description: Turns a proposal down, with a reason that the agent can read.
    when: [analysis, redlining]
    inputs: {proposalId: string, reason: *rationale}
    steps:
      - guard: still_pending
      - merge:
          proposal:
            status: rejected
            reason: ${input.reason}
    view: *pending

  set_phase:
    by: person
    description: Moves between analysis and redlining, or executes the agreement for good.
    when: [analysis, redlining]
    inputs:
      phase: [analysis, redlining, executed]
    steps:
      - require: input.phase != 'executed' || values(state.proposals).all(p, p.status != 'pending_human_approval')
        code: PROPOSALS_PENDING
        message: some proposals are still pending
        recovery: Accept or reject each of them first.
      - set:
          state.phase: ${input.phase}
    view:
      phase: ${state.phase}

# What the workbench draws: the document, with each clause's flags and suggestions.
show:
  - card: ${state.title}
    show:
      - each: clause
        in: state.clauses
        card: ${clause.topic}
        tags: ["${clause.id}"]
        tone: "${view.focus == clause.id ? 'focus' : ''}"
        show:
          - text: ${clause.text}
          - each: flag
            in: state.flags
            if: flag.clauseId == clause.id
            text: "Flagged as a ${flag.severity} risk: ${flag.consequence}"
            tone: "${flag.severity == 'high' ? 'bad' : 'warn'}"
          - each: proposal
            in: state.proposals
            if: proposal.clauseId == clause.id && proposal.status == 'pending_human_approval'
            card: Suggested ${proposal.kind}
            tags: ["${proposal.id}", waits for you]
            tone: focus
            show:
              - change:
                  old: "${proposal.kind == 'insertion' ? null : proposal.originalText}"
                  new: ${proposal.proposedText}
              - {text: "The agent's reason: ${proposal.rationale}", tone: faint}
            actions:
              - {do: accept, args: {proposalId: "${proposal.id}"}}
              - {do: reject, args: {proposalId: "${proposal.id}"}}
  - card: Decided
    if: values(state.proposals).exists(p, p.status != 'pending_human_approval')
    show:
      - each: proposal
        in: state.proposals
        if: proposal.status != 'pending_human_approval'
        card: The ${proposal.kind} at ${proposal.clauseId}
        tags: ["${proposal.id}", "${proposal.status}"]
        tone: "${proposal.status == 'accepted' ? 'good' : 'faint'}"
        show:
          - change:
              old: "${proposal.kind == 'insertion' ? null : proposal.originalText}"
              new: ${proposal.proposedText}
          - {if: has(proposal.reason), text: "Your reason: ${proposal.reason}", tone: faint}
