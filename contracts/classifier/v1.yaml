# yaml-language-server: $schema=../../schemas/contract.json
toolpact: 1
name: classifier
domain: domain.yaml
tools:
  - name: listCategories
    title: List categories
    description: Returns the categories that the page has today, and the texts that wait for one.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: classifyText
    title: Propose a category
    description: Proposes a category for a text. Nothing is filed until the person accepts. Returns the proposal's id.
    inputSchema:
      type: object
      properties:
        text: {type: string, description: The text exactly as the person gave it.}
        category: {type: string, description: A category from listCategories.}
      required: [text]
      additionalProperties: false
    annotations: {readOnlyHint: false}
