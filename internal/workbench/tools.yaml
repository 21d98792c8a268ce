# The workbench's own tools in design mode. None writes a file: an edit is staged, and only the person accepts it.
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

  - name: stage_tool
    title: Propose a tool
    description: >-
      Stages a new or changed tool for the person to accept or reject. No file changes until they accept.
      Returns the edit's id, and what it would do to findings, existing calls and scores.
    inputSchema:
      type: object
      properties:
        tool:
          type: object
          description: The whole tool, in the form that read_contract_tool returns. It replaces the tool of its name, if there is one.
          properties:
            name: {type: string, minLength: 1, description: What an agent calls.}
          required: [name]
        replaces: {type: string, description: "The tool's present name, if it is to get another."}
        reason: &reason {type: string, minLength: 1, maxLength: 400, description: Why the person should accept it.}
      required: [tool, reason]
      additionalProperties: false
    annotations: &staging {readOnlyHint: false, untrustedContentHint: true}

  - name: stage_case
    title: Propose a case
    description: >-
      Stages a new or changed eval case for the person to accept or reject. No file changes until they accept.
      Returns the edit's id, and whether the case's script would pass.
    inputSchema:
      type: object
      properties:
        case:
          type: object
          description: The whole case, in the form that read_case returns. It replaces the case of its id, if there is one.
          properties:
            id: {type: string, minLength: 1, description: The case's id.}
        replaces: {type: string, description: "The case's present id, if it is to get another."}
        reason: *reason
      required: [case, reason]
      additionalProperties: false
    annotations: *staging

  - name: withdraw_edit
    title: Withdraw an edit
    description: Takes back a staged edit, so that the person need not decide on it.
    inputSchema:
      type: object
      properties:
        editId: {type: string, description: The id that staging it returned.}
      required: [editId]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: list_edits
    title: List edits
    description: Returns each edit that was staged, with whether it still waits, and the person's comment if they rejected it.
    inputSchema: *none
    annotations: *hints
