cases:
  - id: pin
    prompt: Note that the milk is off, and pin it.
    script:
      - {tool: add_note, args: {text: The milk is off}, as: added}
      - {tool: pin_note, args: {id: {$from: added.note.id}}}
    expect:
      calls: [{tool: add_note}, {tool: pin_note}]
      page: [{selector: li, count: 1}, {selector: li.pinned, text: The milk is off}]
  - id: clear
    prompt: Add a note; I will clear the board.
    script:
      - {tool: add_note, args: {text: Soon gone}}
      - {click: "#clear"}
      - {dialog: accept}
    expect:
      calls: [{tool: add_note}]
      tools: {add_note: true, pin_note: false}
