# yaml-language-server: $schema=schemas/config.json
# Left out, because they fail on purpose: contracts/ticket/v1.yaml, its runs, and evals/ticket/runs/mistakes.jsonl.
toolpact: 1
suites:
  - id: ticket
    contract: contracts/ticket/v2.yaml
    cases: [evals/ticket]
    runs: [evals/ticket/runs/v2.jsonl]
  - id: clause
    contract: contracts/clause/v1.yaml
    cases: [evals/clause]
    runs: [evals/clause/runs]
  - id: clause-always-offered
    contract: contracts/clause/always.yaml
    cases: [evals/clause]
  - id: counter
    contract: contracts/counter/v1.yaml
    cases: [evals/counter]
  - id: flight
    contract: contracts/flight/v1.yaml
    cases: [evals/flight]
  - id: reminder
    contract: contracts/reminder/v1.yaml
    cases: [evals/reminder]
  - id: classifier
    contract: contracts/classifier/v1.yaml
    cases: [evals/classifier]
  - id: review
    contract: contracts/review/v1.yaml
    cases: [evals/review]
  - id: airline
    contract: contracts/airline/v1.yaml
    cases: [evals/airline]
