# yaml-language-server: $schema=../../schemas/contract.json
toolpact: 1
name: flight
domain: domain.yaml
tools:
  - name: searchFlights
    title: Search flights
    description: Finds the flights between two airports, on one day or on any. Returns each with its id, date and price.
    inputSchema:
      type: object
      properties:
        from: {type: string, pattern: '^[A-Z]{3}$', description: The IATA code of the airport to leave from.}
        to: {type: string, pattern: '^[A-Z]{3}$', description: The IATA code of the airport to arrive at.}
        date: {type: string, format: date, description: The day of the flight. It must not be in the past.}
      required: [from, to]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: selectFlight
    title: Select a flight
    description: Picks one flight for booking, in place of any earlier pick. It books nothing. Returns the flight.
    inputSchema:
      type: object
      properties:
        flightId: {type: string, description: The id that a search returned.}
      required: [flightId]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: confirmBooking
    title: Book the selected flight
    description: Books the selected flight, which cannot be undone. Use it only when the person asks to book. Returns the booking.
    availableWhen: [ready_to_book]
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: false, consequentialHint: true}
