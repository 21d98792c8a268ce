# The workbench's own tools in design mode. They only read: contracts are changed in the user's editor.
toolpact: 1
name: toolpact-workbench
tools:
  - name: list_contracts
    title: List contracts
    description: Returns the contract that is open, and the other version if there is one, each with the names of its tools.
    inputSchema: &none {type: object, properties: {}, additionalProperties: false}
    annotations: &hints {readOnlyHint: true, untrustedContentHint: true}

  - name: read_contract_tool
    title: Read a tool
    description: Returns one tool of a contract as its author wrote it, with its schema, hints and binding.
    inputSchema:
      type: object
      properties:
        tool: {type: string, description: The name of the tool.}
        contract: &which {type: string, enum: [open, other], default: open, description: Which of the two versions.}
      required: [tool]
      additionalProperties: false
    annotations: *hints

  - name: lint_contract
    title: Lint a contract
    description: Returns the errors and warnings on a contract, each with its rule, its line and what to do.
    inputSchema:
      type: object
      properties:
        contract: *which
      additionalProperties: false
    annotations: *hints

  - name: compare_contracts
    title: Compare the versions
    description: Returns what changed from the other version to the open one, what that breaks, and how the scores moved.
    inputSchema: *none
    annotations: *hints

  - name: list_cases
    title: List cases
    description: Returns the id and prompt of each eval case, and whether its script passes today.
    inputSchema: *none
    annotations: *hints

  - name: read_case
    title: Read a case
    description: Returns one eval case in full, with its setup, its script and what it expects.
    inputSchema:
      type: object
      properties:
        id: {type: string, description: The id of the case.}
      required: [id]
      additionalProperties: false
    annotations: *hints

  - name: list_effects
    title: List effects
    description: Returns what the domain can do, with the inputs of each effect and whether an agent or only a person may ask for it.
    inputSchema: *none
    annotations: *hints
