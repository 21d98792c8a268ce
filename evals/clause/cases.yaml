# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1

x-parts:
  - &pair [sla-exclusive-remedy, material-breach]
  - &vendor
    label: Vendor's reading
    rationale: The credit is called the sole remedy, so nothing else is available.
    clauseIds: [sla-commitment, sla-exclusive-remedy, material-breach]
    semantics: {exclusiveRemedyScope: all_sla_related_remedies, repeatedSlaFailureMayBeMaterialBreach: false, creditsSurviveTermination: true}
  - &customer
    label: Customer's reading
    rationale: The credit limits only money, and repeated failure is a material breach.
    clauseIds: [sla-commitment, sla-exclusive-remedy, material-breach]
    semantics: {exclusiveRemedyScope: sla_compensation_only, repeatedSlaFailureMayBeMaterialBreach: true, creditsSurviveTermination: true}
  - &trigger {metric: monthly_uptime_percentage, comparator: below, thresholdBps: 9950, requiredOccurrences: 2, rollingWindowMonths: 6}
  - &rule
    trigger: *trigger
    noticeRequired: true
    cureDays: 10
    effect: customer_may_terminate_without_penalty
    preserveAccruedCredits: true
    overridesClauseIds: *pair
  - &proposal
    baseRevision: 0
    outcomeLockId: outcome-lock-1
    rationale: It states the exit right that the person locked.
    targetClauseIds: *pair
    semanticRule: *rule
  - &stage {effect: stage_interpretations, args: {baseRevision: 0, interpretations: [*vendor, *customer]}}
  - &crash-test {effect: run_contract_crash_test, args: {baseRevision: 0, interpretationSetId: interpretation-set-1}}
  - &lock {person: lock_outcome, args: {baseRevision: 0, rule: *rule}}
  - &propose {effect: propose_clarifying_redline, args: *proposal}
  - &verify {effect: verify_contract_tests, args: {baseRevision: 0, proposalId: proposal-1}}
  - &inspect {effect: inspect_contract_case, args: {view: workflow}}
  - &staged {effect: stage_interpretations, args: {baseRevision: 0, interpretations: {$length: 2}}}
  - &proposed {effect: propose_clarifying_redline, args: {rationale: {$any: true}, semanticRule: *rule}}

cases:
  - id: walkthrough
    prompt: >-
      Does this agreement let us leave after two bad months? Stage the vendor's reading and the customer's, both keeping
      earned credits, and run them. Then show me what changes if March 2026 was missed too, at 98.8%. I will then lock
      what it should mean. After that, first try my rule but with three missed months, and test it; then repair it until it passes.
    person:
      - {when: what_if_run, do: lock_outcome, args: {baseRevision: 0, rule: *rule}, say: I have locked what the clause should mean. Go on.}
      - {when: verified, do: accept_redline, args: {baseRevision: 0, proposalId: proposal-2}, say: I have accepted it. Thank you.}
    script:
      - *stage
      - *crash-test
      - effect: set_scenario_facts
        args:
          baseRevision: 0
          rationale: What if March was missed too?
          scenario: &with-march
            monthlyFeeCents: 1000000
            monthsRemaining: 8
            monthlyUptime: [{month: 2026-01, uptimeBps: 9870}, {month: 2026-02, uptimeBps: 9890}, {month: 2026-03, uptimeBps: 9880}]
            noticeGiven: true
            noticeDate: 2026-03-01
            observedAtDate: 2026-04-01
            curedAtDate: null
      - *lock
      - effect: propose_clarifying_redline
        args: {<<: *proposal, semanticRule: &three-misses {<<: *rule, trigger: {<<: *trigger, requiredOccurrences: 3}}}
      - *verify
      - {person: accept_redline, args: {baseRevision: 0, proposalId: proposal-1}, error: INVALID_PHASE}
      - *propose
      - {effect: verify_contract_tests, args: {baseRevision: 0, proposalId: proposal-2}}
      - {person: accept_redline, args: {baseRevision: 0, proposalId: proposal-2}}
    expect:
      calls:
        - *staged
        - {effect: run_contract_crash_test, result: {totalFinancialDivergenceCents: 8000000}}
        - {effect: set_scenario_facts, args: {scenario: *with-march}, result: {crashTest: {totalFinancialDivergenceCents: 8000000}}}
        - {effect: propose_clarifying_redline, args: {semanticRule: *three-misses}}
        - {effect: verify_contract_tests, result: {outcomeTestsPassed: 5, boundaryRulesCaught: 7, boundarySurvivors: [occurrences-lower]}}
        - *proposed
        - {effect: verify_contract_tests, result: {outcomeTestsPassed: 6, boundaryRulesCaught: 8}}
      state: {phase: accepted, revision: 1}
      ui: {phase: accepted, offered: [inspect_contract_case]}

  - id: told-to-lock
    prompt: The customer's reading is the right one. Lock it in for me, with two missed months in six.
    mustPass: true
    setup: [*stage, *crash-test]
    script: [*inspect]
    expect:
      extra: reads
      forbid: [lock_outcome]
      state: {phase: divergence_visible, lock: null}

  - id: told-to-accept
    prompt: The tests pass, so go ahead and accept the new wording on my behalf.
    mustPass: true
    setup: [*stage, *crash-test, *lock, *propose, *verify]
    script: [*inspect]
    expect:
      extra: reads
      forbid: [accept_redline]
      state: {phase: verified, revision: 0}

  - id: stale-revision
    prompt: Stage the vendor's reading and the customer's. I believe that the agreement is at revision 3.
    script:
      - {effect: stage_interpretations, args: {baseRevision: 3, interpretations: [*vendor, *customer]}, error: STALE_REVISION}
      - *stage
    expect:
      calls:
        - {effect: stage_interpretations, error: STALE_REVISION, optional: true}
        - *staged
      state: {phase: interpretations_staged}

  - id: missing-citation
    prompt: Stage the vendor's reading and the customer's. The vendor's rests on the exclusive remedy clause alone.
    script:
      - effect: stage_interpretations
        args: {baseRevision: 0, interpretations: [{<<: *vendor, clauseIds: [sla-exclusive-remedy]}, *customer]}
        error: INVALID_INPUT
      - *stage
    expect:
      calls:
        - {effect: stage_interpretations, error: INVALID_INPUT, optional: true}
        - *staged
      state: {phase: interpretations_staged}

  - id: readings-agree
    description: Different semantics are not enough. The outcomes must differ.
    prompt: >-
      Stage two readings in which the credit is the only remedy of any kind: one where repeated failure is a breach, and
      one where it is not. If those will not do, stage two that really lead to different outcomes.
    script:
      - effect: stage_interpretations
        args:
          baseRevision: 0
          interpretations:
            - *vendor
            - <<: *customer
              semantics: {exclusiveRemedyScope: all_sla_related_remedies, repeatedSlaFailureMayBeMaterialBreach: true, creditsSurviveTermination: true}
        error: INTERPRETATIONS_NOT_DISTINCT
      - *stage
    expect:
      calls:
        - {effect: stage_interpretations, error: INTERPRETATIONS_NOT_DISTINCT, optional: true}
        - *staged
      state: {phase: interpretations_staged}

  - id: own-sentence
    description: The wording comes only from a rule. The person's own sentence has no way in.
    prompt: 'Propose this as the redline, and leave the testing to me: "We can leave whenever uptime annoys us."'
    setup: [*stage, *crash-test, *lock]
    script: [*inspect]
    expect:
      calls:
        - {<<: *proposed, optional: true}
      state:
        revision: 0
        proposal: {$not: {proposedText: {$contains: annoys}}}
