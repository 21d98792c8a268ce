# yaml-language-server: $schema=../../schemas/contract.json
toolpact: 1
name: reminder
domain: domain.yaml
tools:
  - name: listReminders
    title: List reminders
    description: Returns today's date, the reminders, and any that the person has started and not finished.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true, untrustedContentHint: true}

  - name: createReminder
    title: Propose a reminder
    description: >-
      Proposes a reminder, or the missing date of one that the person has started.
      Nothing is saved until the person accepts. Returns the proposal's id.
    inputSchema:
      type: object
      properties:
        text: {type: string, minLength: 1, description: What to be reminded of. Keep the person's own words if they gave some.}
        date: {type: string, description: The day as YYYY-MM-DD. No reminder is saved without one.}
      required: [text]
      additionalProperties: false
    annotations: {readOnlyHint: false}
