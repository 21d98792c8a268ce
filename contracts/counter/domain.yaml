# yaml-language-server: $schema=../../schemas/domain.json
# The smallest domain with approval: the agent may propose, and never changes the count.
toolpact: 1
name: counter
state: {count: 0}
view: {shown: 0}

invariants:
  only_the_person_changes_the_count: actor == 'person' || state.count == before.count
  the_count_only_goes_up: state.count >= before.count

guards:
  not_negative:
    require: input.amount >= 0
    code: NEGATIVE_AMOUNT
    message: the amount is ${input.amount}, and the count only goes up
    recovery: Use an amount of 0 or more.

effects:
  getCount:
    result:
      count: ${state.count}
      proposals: ${values(state.proposals)}

  increment:
    approval: true
    inputs:
      amount: {type: integer, default: 1}
    steps:
      - guard: not_negative
      - add:
          state.count: ${input.amount}
    view:
      shown: ${state.count}
    result:
      count: ${state.count}
