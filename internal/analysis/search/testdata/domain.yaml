# A hall's seats: an agent holds them, and the person confirms.
state:
  shows:
    matinee: {price: 7.5, free: 4}
    evening: {price: 15, free: 3}
  held: {}
  lounge: false
  confirmed: false

conditions:
  holding: size(state.held) > 0

invariants:
  never_overbooked: values(state.shows).all(show, show.free >= 0)
  the_lounge_needs_seats: "!state.lounge || size(state.held) > 0"
  a_confirmed_order_stands: "!before.confirmed || state == before"
  only_the_person_confirms: actor == 'person' || state.confirmed == before.confirmed

guards:
  confirmed: {require: "!state.confirmed"}

x-due: &due
  due: "${sum(keys(state.held).map(id, state.held[id] * state.shows[id].price)) + (state.lounge ? 5 : 0)}"

effects:
  get_order: {result: *due}
  hold_seats:
    inputs: {show_id: string, seats: {type: integer, minimum: 1}}
    steps:
      - guard: confirmed # hold
      - {find: show, in: state.shows, id: input.show_id}
      - {require: input.seats <= show.free, code: FULL}
      - add:
          show.free: ${-input.seats}
          state.held[input.show_id]: ${input.seats}
    result: *due
  release_seats:
    inputs: {show_id: string}
    steps:
      - guard: confirmed # release
      - {require: input.show_id in state.held, code: NOT_HELD}
      - add:
          state.shows[input.show_id].free: ${state.held[input.show_id]}
      - remove: state.held[input.show_id]
      - set: {state.lounge: false}
    result: *due
  add_lounge:
    steps:
      - guard: confirmed # lounge
      - {require: "sum(keys(state.held).map(id, state.held[id] * state.shows[id].price)) >= 45", code: TOO_FEW}
      - set: {state.lounge: true}
    result: *due
  confirm:
    by: person
    when: holding
    steps: {set: {state.confirmed: true}}
