# yaml-language-server: $schema=../../schemas/contract.json
# No tool locks an outcome or accepts wording. Those actions are the person's.
toolpact: 1
name: clause-review
version: 1
domain: clause
tools:
  - name: inspect_contract_case
    title: Inspect the case
    description: >-
      Reads the agreement under review. Start here, and read again after the person acts.
      Returns the phase and revision, with the facts, the clause texts, or the ids and the locked rule.
    inputSchema:
      type: object
      properties:
        view:
          type: string
          enum: [overview, clauses, workflow]
          default: overview
          description: The facts and a glossary; the clause texts; or the current ids and the locked rule.
      additionalProperties: false
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: stage_interpretations
    title: Stage two readings
    description: >-
      Sets out two readings of the agreement, which must lead to different outcomes on the current facts.
      Returns the id of the pair, for the crash test.
    availableWhen: [ready]
    inputSchema:
      type: object
      properties:
        baseRevision: &revision {type: integer, minimum: 0, description: The revision of the agreement that you last read.}
        interpretations:
          type: array
          minItems: 2
          maxItems: 2
          description: The two readings.
          items:
            type: object
            properties:
              label: {type: string, minLength: 3, maxLength: 60, description: A short name for the reading.}
              rationale: {type: string, minLength: 20, maxLength: 320, description: Why the text can be read so.}
              clauseIds:
                type: array
                minItems: 1
                maxItems: 3
                items: {type: string, enum: [sla-commitment, sla-exclusive-remedy, material-breach]}
                description: The clauses that it rests on. It must cite sla-exclusive-remedy and material-breach.
              semantics:
                type: object
                description: What the reading takes the clauses to mean.
                properties:
                  exclusiveRemedyScope:
                    type: string
                    enum: [all_sla_related_remedies, sla_compensation_only]
                    description: Whether the credit replaces every remedy, or only other money.
                  # toolpact-ignore name-too-long: the domain fixes this name, and a shorter one would lose its meaning
                  repeatedSlaFailureMayBeMaterialBreach: {type: boolean, description: Whether two missed months can be a material breach.}
                  creditsSurviveTermination: {type: boolean, description: Whether earned credits are kept on leaving.}
                required: [exclusiveRemedyScope, repeatedSlaFailureMayBeMaterialBreach, creditsSurviveTermination]
                additionalProperties: false
            required: [label, rationale, clauseIds, semantics]
            additionalProperties: false
      required: [baseRevision, interpretations]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: run_contract_crash_test
    title: Run both readings
    description: >-
      Runs the two staged readings on the same facts. Returns each one's credits, right to leave and
      remaining fees, and how far apart they are in cents. The person then decides which meaning to lock.
    availableWhen: [interpretations_staged]
    inputSchema:
      type: object
      properties:
        baseRevision: *revision
        interpretationSetId: {type: string, minLength: 1, maxLength: 120, description: The id that staging returned.}
      required: [baseRevision, interpretationSetId]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: set_scenario_facts
    title: Try other facts
    description: >-
      Replaces all the facts, to answer a what-if. Pass every fact, changed or not.
      Once the crash test has run, it runs again and returns the new outcomes.
    availableWhen: [ready, interpretations_staged, divergence_visible]
    inputSchema:
      type: object
      properties:
        baseRevision: *revision
        rationale: {type: string, minLength: 10, maxLength: 300, description: The question that these facts answer.}
        scenario:
          type: object
          description: The complete facts.
          properties:
            monthlyFeeCents: {type: integer, minimum: 0, maximum: 1000000000000, description: The monthly fee in cents.}
            monthsRemaining: {type: integer, minimum: 0, maximum: 120, description: The months left in the term.}
            monthlyUptime:
              type: array
              minItems: 1
              maxItems: 24
              description: Each month's uptime. No month may come twice.
              items:
                type: object
                properties:
                  month: {type: string, pattern: '^\d{4}-(0[1-9]|1[0-2])$', description: The month as YYYY-MM.}
                  uptimeBps: {type: integer, minimum: 0, maximum: 10000, description: Uptime in basis points; 9950 is 99.5%.}
                required: [month, uptimeBps]
                additionalProperties: false
            noticeGiven: {type: boolean, description: Whether the customer gave written notice.}
            noticeDate: {type: string, format: date, description: The day of the notice. It is needed even if none was given.}
            observedAtDate: {type: string, format: date, description: The day on which the outcome is judged.}
            curedAtDate: {type: [string, "null"], format: date, description: The day of the fix; null if there is none.}
          required: [monthlyFeeCents, monthsRemaining, monthlyUptime, noticeGiven, noticeDate, observedAtDate, curedAtDate]
          additionalProperties: false
      required: [baseRevision, rationale, scenario]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: propose_clarifying_redline
    title: Propose a rule
    description: >-
      Stages a rule for when the customer may leave. The page writes the wording from the rule; it takes no text of yours.
      The agreement stays as it is. Returns the proposal's id, with the old and new wording.
    availableWhen: [outcome_locked]
    inputSchema:
      type: object
      properties:
        baseRevision: *revision
        outcomeLockId: {type: string, minLength: 1, maxLength: 120, description: The id of the person's lock; the workflow view has it.}
        rationale: {type: string, minLength: 20, maxLength: 400, description: Why this rule says what the person locked.}
        targetClauseIds: &pair
          type: array
          items: {type: string}
          const: [sla-exclusive-remedy, material-breach]
          description: The two clauses that the rule settles, in this order.
        semanticRule:
          type: object
          description: When the customer may leave.
          properties:
            trigger:
              type: object
              description: The pattern of missed months.
              properties:
                metric: {type: string, const: monthly_uptime_percentage}
                comparator: {type: string, const: below}
                thresholdBps: {type: integer, minimum: 1, maximum: 10000, description: A month under this many basis points is missed.}
                requiredOccurrences: {type: integer, minimum: 2, maximum: 4, description: How many months must be missed.}
                rollingWindowMonths: {type: integer, minimum: 2, maximum: 18, description: Within how many months; at least as many as must be missed.}
              required: [metric, comparator, thresholdBps, requiredOccurrences, rollingWindowMonths]
              additionalProperties: false
            noticeRequired: {type: boolean, const: true}
            cureDays: {type: integer, minimum: 1, maximum: 60, description: The days that the vendor has after notice.}
            effect: {type: string, const: customer_may_terminate_without_penalty}
            preserveAccruedCredits: {type: boolean, description: Whether earned credits are kept on leaving.}
            overridesClauseIds: *pair
          required: [trigger, noticeRequired, cureDays, effect, preserveAccruedCredits, overridesClauseIds]
          additionalProperties: false
      required: [baseRevision, outcomeLockId, rationale, targetClauseIds, semanticRule]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: verify_contract_tests
    title: Test the proposal
    description: >-
      Runs the staged wording against the six tests of the person's lock, and eight slightly altered rules too.
      Returns the counts and a counterexample for each failed test. After a failure, propose a repaired rule.
    availableWhen: [redline_staged]
    inputSchema:
      type: object
      properties:
        baseRevision: *revision
        proposalId: {type: string, minLength: 1, maxLength: 120, description: The id of the staged proposal.}
      required: [baseRevision, proposalId]
      additionalProperties: false
    annotations: {readOnlyHint: false}
