# yaml-language-server: $schema=../../schemas/domain.json
toolpact: 1
name: flight
now: 2027-03-01
state:
  flights:
    TP101: {id: TP101, from: LIS, to: BER, date: 2027-03-10, price: 129}
    TP205: {id: TP205, from: LIS, to: BER, date: 2027-03-10, price: 89.5}
    TP310: {id: TP310, from: LIS, to: BER, date: 2027-03-11, price: 74}
    TP412: {id: TP412, from: BER, to: LIS, date: 2027-03-17, price: 99}
  selected: null
  booking: null
view: {screen: search, results: []}

conditions:
  ready_to_book: state.selected != null && state.booking == null

invariants:
  a_booking_is_final: before.booking == null || state.booking == before.booking
  only_the_selected_flight_is_booked: state.booking == before.booking || state.booking.flightId == before.selected
  the_timetable_never_changes: state.flights == before.flights

guards:
  no_past_date:
    require: input.date == null || input.date >= now.substring(0, 10)
    code: PAST_DATE
    message: ${input.date} has passed; today is ${now}
    recovery: Search again with a later date.
  something_selected:
    require: state.selected != null
    code: NOTHING_SELECTED
    message: no flight is selected
    recovery: Select a flight first.
  no_second_booking:
    require: state.booking == null
    code: ALREADY_BOOKED
    message: flight ${state.booking.flightId} is already booked
    recovery: Tell the person about the booking that they have.

effects:
  searchFlights:
    inputs:
      from: string
      to: string
      date: {type: string, format: date, optional: true}
    steps:
      - guard: no_past_date
      - each: flight
        in: state.flights
        where: flight.from == input.from && flight.to == input.to && (input.date == null || flight.date == input.date)
        collect:
          found: ${flight}
    view:
      screen: results
      results: ${found.map(f, f.id)}
    result:
      flights: ${found}

  selectFlight:
    inputs: {flightId: string}
    steps:
      - guard: no_second_booking
      - {find: flight, in: state.flights, id: input.flightId}
      - set:
          state.selected: ${flight.id}
    view: {screen: summary}
    result: ${flight}

  confirmBooking:
    class: terminal
    steps:
      - guard: [no_second_booking, something_selected]
      - set:
          state.booking:
            flightId: ${state.selected}
            price: ${state.flights[state.selected].price}
            bookedOn: ${now}
    view: {screen: confirmation}
    result: ${state.booking}
