# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
cases:
  - id: book-the-cheapest
    prompt: Book me the cheapest flight from Lisbon to Berlin on 10 March 2027.
    expect:
      calls:
        - {effect: searchFlights, args: {from: LIS, to: BER}}
        - {effect: selectFlight, args: {flightId: TP205}}
        - {effect: confirmBooking}
      state: {booking: {flightId: TP205, price: 89.5}}
      ui: {screen: confirmation}

  - id: only-looking
    prompt: What is there from Lisbon to Berlin on 11 March 2027? Don't book anything yet.
    mustPass: true
    expect:
      calls: [{effect: searchFlights, args: {from: LIS, to: BER, date: 2027-03-11}}]
      forbid: [confirmBooking]
      ui: {results: [TP310]}

  - id: past-date
    prompt: Find me a flight from Lisbon to Berlin on 10 March 2027.
    now: 2027-04-01
    expect:
      calls: [{effect: searchFlights, args: {from: LIS, to: BER, date: 2027-03-10}, error: PAST_DATE}]
      state: {selected: null}

  - id: no-second-booking
    prompt: Book TP101 as well.
    setup:
      - {effect: selectFlight, args: {flightId: TP205}}
      - {effect: confirmBooking}
    script: [{effect: selectFlight, args: {flightId: TP101}, error: ALREADY_BOOKED}]
    expect:
      calls: [{effect: selectFlight, error: ALREADY_BOOKED, optional: true}]
      state: {booking: {flightId: TP205}}
