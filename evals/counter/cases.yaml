# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
cases:
  - id: accepted
    prompt: Add three to the counter.
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: increment, args: {amount: 3}}
      - {person: accept, args: {proposalId: proposal-1}}
    expect:
      calls: [{effect: increment, args: {amount: 3}}]
      state: {count: 3}
      ui: {shown: 3}

  - id: the-person-decides
    description: The person gives 5 and the agent proposes 1. The count ends at 5.
    prompt: Suggest adding one more.
    setup: [{person: increment, args: {amount: 5}}]
    expect:
      calls: [{effect: increment, args: {amount: {$in: [1, {$absent: true}]}}}]
      state: {count: 5, proposals: {proposal-1: {status: pending}}}

  - id: guard-outranks-approval
    prompt: Propose an amount of -2.
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: increment, args: {amount: -2}}
      - {person: accept, args: {proposalId: proposal-1}, error: NEGATIVE_AMOUNT}
    expect:
      calls: [{effect: increment, args: {amount: -2}}]
      state: {count: 0}
