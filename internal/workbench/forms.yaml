# The schemas of the forms that edit a tool and a case. x-lines asks for a box of several lines, and x-hidden for none.
tool:
  type: object
  required: [name]
  properties:
    name: {type: string, description: What the agent calls.}
    title: {type: string, description: What a person sees.}
    description: {type: string, x-lines: 4, description: "What it does, when to use it and what it returns."}
    hints:
      type: object
      required: [readOnlyHint, untrustedContentHint, consequentialHint]
      properties:
        readOnlyHint: {type: boolean, title: It changes nothing}
        untrustedContentHint: {type: boolean, title: Its result holds text that others wrote}
        consequentialHint: {type: boolean, title: "It pays, books, or cannot be undone"}
    parameters:
      type: array
      items:
        type: object
        title: parameter
        required: [name, required]
        properties:
          was: {type: string, x-hidden: true}
          name: {type: string}
          type: {enum: [string, integer, number, boolean, array, object]}
          description: {type: string, x-lines: 2}
          required: {type: boolean}
          allowed: {type: array, title: Allowed values, items: {type: string, title: value}}
          more: {type: string, x-lines: 1, x-code: true, title: Other keywords, description: "As YAML, such as minimum: 1."}
    effect: {description: "What it does in the domain. By default, the effect of its own name."}
    availableWhen: {type: array, uniqueItems: true, title: Offered only while one of these holds}
case:
  type: object
  required: [id, prompt, mustPass]
  properties:
    id: {type: string}
    prompt: {type: string, x-lines: 3, description: What the person asks.}
    mustPass: {type: boolean, title: Every run of it must pass}
    script: {type: string, x-lines: 3, x-code: true, description: "A run that passes, as YAML. The file's comments stay; write new ones there."}
    expect: {type: string, x-lines: 3, x-code: true, description: "What a run is held to, as YAML."}
    more: {type: string, x-lines: 2, x-code: true, title: Other keys, description: "As YAML: setup, person, state and so on."}
foreignCase:
  type: object
  properties:
    more: {type: string, x-lines: 8, x-code: true, title: The case, description: As YAML or JSON.}
