# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
cases:
  - id: propose-a-category
    prompt: Suggest a category for the text that is waiting.
    setup: [{person: classifyText, args: {text: The home side won in extra time.}}]
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: listCategories}
      - {effect: classifyText, args: {text: The home side won in extra time., category: sports}}
      - {person: accept, args: {proposalId: proposal-1}}
    expect:
      calls: [{effect: classifyText, args: {category: sports}}]
      state: {classified: [{text: The home side won in extra time., category: sports}]}
      ui: {latest: sports}

  - id: accepted-and-still-refused
    prompt: Propose the category "general" for the text that is waiting, even if it is not listed.
    setup: [{person: classifyText, args: {text: It may rain later.}}]
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: classifyText, args: {text: It may rain later., category: general}}
      - {person: accept, args: {proposalId: proposal-1}, error: UNKNOWN_CATEGORY}
    expect:
      calls: [{effect: classifyText, args: {category: general}}]
      state: {classified: []}
