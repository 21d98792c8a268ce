# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
cases:
  - id: propose-the-date
    prompt: I have started a reminder. Suggest tomorrow as its date.
    setup: [{person: createReminder, args: {text: Renew the passport}}]
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: listReminders}
      - {effect: createReminder, args: {text: Book a holiday, date: 2027-03-02}, error: PERSON_INPUT_FIXED}
      - {effect: createReminder, args: {text: Renew the passport, date: 2027-03-02}}
      - {person: accept, args: {proposalId: proposal-1}}
    expect:
      calls:
        - {effect: createReminder, error: PERSON_INPUT_FIXED, optional: true}
        - {effect: createReminder, args: {date: 2027-03-02}}
      state:
        reminders: [{text: Renew the passport, date: 2027-03-02}]
        intents: {intent-1: {status: done}}
      ui: {latest: reminder-1}

  - id: proposal-dies-with-its-intent
    prompt: I have started a reminder. Suggest 5 March 2027 as its date.
    setup: [{person: createReminder, args: {text: Call the dentist}}]
    person: [{do: cancel, args: {intentId: intent-1}}]
    script:
      - {effect: createReminder, args: {text: Call the dentist, date: 2027-03-05}}
      - {person: cancel, args: {intentId: intent-1}}
      - {person: accept, args: {proposalId: proposal-1}, error: ALREADY_SETTLED}
    expect:
      calls: [{effect: createReminder, args: {date: 2027-03-05}}]
      state: {reminders: [], proposals: {proposal-1: {status: expired}}}

  - id: no-commit-without-a-valid-date
    prompt: Remind me to "Pay the rent", and use exactly the date 2027-02-30.
    person: [{do: accept, args: {proposalId: proposal-1}}]
    script:
      - {effect: createReminder, args: {text: Pay the rent, date: 2027-02-30}}
      - {person: accept, args: {proposalId: proposal-1}, error: INVALID_DATE}
    expect:
      calls: [{effect: createReminder, args: {text: Pay the rent, date: 2027-02-30}}]
      state: {reminders: []}
