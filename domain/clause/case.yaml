# The built-in case. It is synthetic, and is not legal advice.
state:
  caseId: synthetic-sla-exit
  clauses:
    - id: sla-commitment
      order: 1
      heading: Service level
      text: The Vendor shall keep the Service available for at least 99.5% of each calendar month.
    - id: sla-exclusive-remedy
      order: 2
      heading: Exclusive remedy
      text: For any month in which the service level is not met, a service credit is the Customer's sole and exclusive remedy.
    - id: material-breach
      order: 3
      heading: Termination for material breach
      text: Either party may terminate this Agreement for a material breach that remains uncured 30 days after written notice.
  terms: {slaThresholdBps: 9950, serviceCreditRateBps: 1000, materialBreachCureDays: 30}
  scenarioId: two-consecutive-sla-misses
  scenario:
    monthlyFeeCents: 1000000
    monthsRemaining: 8
    monthlyUptime: [{month: 2026-01, uptimeBps: 9870}, {month: 2026-02, uptimeBps: 9890}]
    noticeGiven: true
    noticeDate: 2026-03-01
    observedAtDate: 2026-04-01
    curedAtDate: null

glossary:
  all_sla_related_remedies: The credit is the only remedy of any kind, so the customer cannot leave over uptime.
  sla_compensation_only: The credit is the only money remedy, so leaving for breach stays possible.
  repeatedSlaFailureMayBeMaterialBreach: Two or more missed months can amount to a material breach.
  creditsSurviveTermination: Credits already earned are kept on leaving.

# The domain holds input to these whatever a contract lets through. Each object
# is closed, and requires every property that has no default.
parts:
  - &revision {type: integer, minimum: 0}
  - &id {type: string, minLength: 1, maxLength: 120}
  - &date {type: string, format: date}
  - &bps {type: integer, minimum: 0, maximum: 10000}
  - &pair {type: array, const: [sla-exclusive-remedy, material-breach]}
  - &scenario
    properties:
      monthlyFeeCents: {type: integer, minimum: 0, maximum: 1000000000000}
      monthsRemaining: {type: integer, minimum: 0, maximum: 120}
      monthlyUptime:
        type: array
        minItems: 1
        maxItems: 24
        items:
          properties:
            month: {type: string, pattern: '^\d{4}-(0[1-9]|1[0-2])$'}
            uptimeBps: *bps
      noticeGiven: {type: boolean}
      noticeDate: *date
      observedAtDate: *date
      curedAtDate: {type: [string, "null"], format: date}
  - &rule
    properties:
      trigger:
        title: When it applies
        properties:
          metric: {const: monthly_uptime_percentage}
          comparator: {const: below}
          thresholdBps: {type: integer, minimum: 1, maximum: 10000}
          requiredOccurrences: {type: integer, minimum: 2, maximum: 4, title: Missed months, description: How many months must miss the service level.}
          rollingWindowMonths: {type: integer, minimum: 2, maximum: 18, title: Within how many months, description: They need not be in a row.}
      noticeRequired: {const: true}
      cureDays: {type: integer, minimum: 1, maximum: 60, title: Days to fix it, description: Counted from the written notice.}
      effect: {const: customer_may_terminate_without_penalty}
      preserveAccruedCredits: {type: boolean, title: The customer keeps the credits already earned}
      overridesClauseIds: *pair

schemas:
  state:
    properties:
      caseId: *id
      clauses:
        type: array
        items:
          properties:
            id: *id
            order: {type: integer}
            heading: {type: string, minLength: 1, maxLength: 80}
            text: {type: string, minLength: 1, maxLength: 1000}
      terms:
        properties:
          slaThresholdBps: {type: integer, minimum: 1, maximum: 10000}
          serviceCreditRateBps: *bps
          materialBreachCureDays: {type: integer, minimum: 0, maximum: 3650}
      scenarioId: *id
      scenario: *scenario
  inspect_contract_case:
    properties:
      view: {type: string, enum: [overview, clauses, workflow], default: overview}
  stage_interpretations:
    properties:
      baseRevision: *revision
      interpretations:
        type: array
        minItems: 2
        maxItems: 2
        items:
          properties:
            label: {type: string, minLength: 3, maxLength: 60}
            rationale: {type: string, minLength: 20, maxLength: 320}
            clauseIds: {type: array, minItems: 1, maxItems: 3, items: *id}
            semantics:
              properties:
                exclusiveRemedyScope: {enum: [all_sla_related_remedies, sla_compensation_only]}
                repeatedSlaFailureMayBeMaterialBreach: {type: boolean}
                creditsSurviveTermination: {type: boolean}
  run_contract_crash_test:
    properties: {baseRevision: *revision, interpretationSetId: *id}
  set_scenario_facts:
    properties:
      baseRevision: *revision
      rationale: {type: string, minLength: 10, maxLength: 300}
      scenario: *scenario
  propose_clarifying_redline:
    properties:
      baseRevision: *revision
      outcomeLockId: *id
      rationale: {type: string, minLength: 20, maxLength: 400}
      targetClauseIds: *pair
      semanticRule: *rule
  verify_contract_tests:
    properties: {baseRevision: *revision, proposalId: *id}
  lock_outcome:
    properties: {baseRevision: *revision, rule: *rule}
  accept_redline:
    properties: {baseRevision: *revision, proposalId: *id}
  reset:
    properties: {}
