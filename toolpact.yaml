# yaml-language-server: $schema=schemas/config.json
# Left out, because they fail on purpose: contracts/ticket/v1.yaml and evals/ticket/runs/mistakes.jsonl.
toolpact: 1
suites:
  - id: ticket
    contract: contracts/ticket/v2.yaml
    cases: [evals/ticket]
  - id: clause
    contract: contracts/clause/v1.yaml
    cases: [evals/clause]
  - id: clause-always-offered
    contract: contracts/clause/always.yaml
    cases: [evals/clause]
