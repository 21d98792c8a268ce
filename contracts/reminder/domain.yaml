# yaml-language-server: $schema=../../schemas/domain.json
# The person starts a reminder without a date. The agent may propose the date, and nothing else.
toolpact: 1
name: reminder
now: 2027-03-01
state: {reminders: []}
view: {latest: null}

invariants:
  only_the_person_adds_a_reminder: actor == 'person' || state.reminders == before.reminders
  what_the_person_began_stands: actor == 'person' || state.intents == before.intents

guards:
  valid_date:
    require: isDate(input.date) && input.date >= now.substring(0, 10)
    code: INVALID_DATE
    message: ${input.date} is not a day on or after today, ${now}
    recovery: Propose a date as YYYY-MM-DD.

effects:
  listReminders:
    untrusted: true
    result:
      today: ${now}
      reminders: ${state.reminders}
      unfinished: ${values(state.intents).filter(intent, intent.status == 'open')}

  createReminder:
    approval: true
    inputs:
      text: {type: string, minLength: 1}
      date: string
    steps:
      - guard: valid_date
      - let:
          id: ${nextId('reminder', state.reminders)}
      - append:
          state.reminders:
            id: ${id}
            ...: ${input}
    view:
      latest: ${id}
    result:
      id: ${id}
