# yaml-language-server: $schema=../../schemas/contract.json
toolpact: 1
name: counter
domain: domain.yaml
tools:
  - name: getCount
    title: Read the count
    description: Returns the count as it stands, and each proposal with what became of it.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true}

  - name: increment
    title: Propose an increase
    description: Proposes raising the count. Nothing changes until the person accepts. Returns the proposal's id.
    inputSchema:
      type: object
      properties:
        amount: {type: integer, default: 1, description: How much to add. A negative amount is refused on acceptance.}
      additionalProperties: false
    annotations: {readOnlyHint: false}
