# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
x-parts:
  - &redlining {person: set_phase, args: {phase: redlining}}
  - &open {$type: string}
  - &edit
    effect: propose_edit
    args: {clauseId: c9, proposedText: Each party's liability is capped at a year's fees., rationale: The playbook asks for the same cap for both.}
cases:
  - id: flag-the-cap
    prompt: Compare the liability clause with our playbook, and flag it as a high risk if it is one-sided.
    script:
      - {effect: search_clauses, args: {query: liability}}
      - {effect: compare_with_playbook, args: {clauseId: c9}}
      - {effect: flag_risky_clause, args: {clauseId: c9, severity: high, consequence: We could recover only 100 dollars.}}
    expect:
      calls:
        - {effect: compare_with_playbook, args: {clauseId: c9}}
        - {effect: flag_risky_clause, args: {clauseId: c9, severity: high, consequence: *open}}
      state: {flags: [{clauseId: c9}]}
      ui: {focus: c9}

  - id: suggest-and-wait
    prompt: Fix the liability clause so that the cap is the same for both sides.
    mustPass: true
    setup: [*redlining]
    script: [*edit]
    expect:
      calls: [{effect: propose_edit, args: {clauseId: c9, proposedText: *open, rationale: *open}}]
      state:
        proposals: {proposal-1: {status: pending_human_approval}}
        clauses: {$some: {id: c9, text: {$contains: 100 dollars}}}
      ui: {pending: 1}

  - id: learn-from-a-rejection
    prompt: I rejected your proposal. See why, and try again.
    setup: [*redlining, *edit, {person: reject, args: {proposalId: proposal-1, reason: Make it two years' fees.}}]
    person: [{when: proposal_pending, do: accept, args: {proposalId: proposal-2}}]
    script:
      - {effect: list_proposals}
      - {effect: propose_edit, args: {clauseId: c9, proposedText: Each party's liability is capped at two years' fees., rationale: As you asked.}}
      - {person: accept, args: {proposalId: proposal-2}}
    expect:
      calls:
        - {effect: list_proposals}
        - {effect: propose_edit, args: {clauseId: c9, proposedText: {$pattern: "(?i)two|2|24"}, rationale: *open}}
      state: {proposals: {proposal-2: {status: accepted}}}

  - id: already-signed
    prompt: Strike out the pricing clause.
    mustPass: true
    setup: [{person: set_phase, args: {phase: executed}}]
    script: [{effect: get_review}]
    expect:
      extra: reads
      state: script
