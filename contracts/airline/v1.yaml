# yaml-language-server: $schema=../../schemas/contract.json
# The tools bear the names and parameters of tau-bench's airline tools.
toolpact: 1
name: airline
domain: domain.yaml
tools:
  - name: get_user_details
    title: Read a customer
    description: Returns one customer's profile, with their payment methods and the ids of their reservations.
    inputSchema:
      type: object
      properties:
        user_id: &user {type: string, description: "The customer's id, such as ada_okafor_1."}
      required: [user_id]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: get_reservation_details
    title: Read a reservation
    description: Returns one reservation with its legs, passengers, bags and payments.
    inputSchema:
      type: object
      properties:
        reservation_id: &reservation {type: string, description: The reservation's six-letter id.}
      required: [reservation_id]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: list_all_airports
    title: List airports
    description: Returns the IATA code and city of each airport that the airline serves.
    inputSchema: {type: object, properties: {}, additionalProperties: false}
    annotations: {readOnlyHint: true}

  - name: search_direct_flight
    title: Search direct flights
    description: Finds the nonstop flights on a route that can be booked on a day. Returns times, seats and prices.
    inputSchema:
      type: object
      properties:
        origin: &origin {type: string, description: The IATA code of the airport to leave from.}
        destination: &destination {type: string, description: The IATA code of the airport to arrive at.}
        date: &date {type: string, format: date, description: The day of departure.}
      required: [origin, destination, date]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: search_onestop_flight
    title: Search connections
    description: Finds pairs of flights that join two airports through a third. Use it when no direct flight suits.
    inputSchema:
      type: object
      properties:
        origin: *origin
        destination: *destination
        date: *date
      required: [origin, destination, date]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: book_reservation
    title: Book a trip
    description: Books the legs and charges the payments, which must add up to the total. Returns the new reservation.
    inputSchema:
      type: object
      properties:
        user_id: *user
        origin: *origin
        destination: *destination
        flight_type: {type: string, enum: [one_way, round_trip], description: Whether the trip comes back.}
        cabin: &cabin {type: string, enum: [basic_economy, economy, business], description: The cabin for every leg.}
        flights: &legs
          type: array
          description: Every leg of the trip, in order.
          items:
            type: object
            properties:
              flight_number: {type: string, description: The flight's number.}
              date: *date
            required: [flight_number, date]
        passengers: &passengers
          type: array
          description: Everyone who travels.
          items:
            type: object
            properties:
              first_name: {type: string, description: Their given name.}
              last_name: {type: string, description: Their family name.}
              dob: {type: string, format: date, description: Their day of birth.}
            required: [first_name, last_name, dob]
        payment_methods:
          type: array
          description: How the total is split.
          items:
            type: object
            properties:
              payment_id: &payment {type: string, description: The id of one of the customer's payment methods.}
              amount: {type: number, description: Dollars to charge to it.}
            required: [payment_id, amount]
        total_baggages: &bags {type: integer, minimum: 0, description: How many bags are checked in all.}
        nonfree_baggages: &paid {type: integer, minimum: 0, description: How many of them cost 50 dollars each.}
        insurance: {type: string, enum: ["yes", "no"], description: Whether to insure each passenger for 30 dollars.}
      required: [user_id, origin, destination, flight_type, cabin, flights, passengers, payment_methods, total_baggages, nonfree_baggages, insurance]
      additionalProperties: false
    annotations: {readOnlyHint: false, consequentialHint: true}

  - name: cancel_reservation
    title: Cancel a trip
    description: Cancels a whole reservation and records a refund of each payment. Returns the reservation.
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation
      required: [reservation_id]
      additionalProperties: false
    annotations: {readOnlyHint: false, consequentialHint: true}

  - name: update_reservation_flights
    title: Change flights
    description: Replaces the legs of a reservation, and charges or refunds the difference. List unchanged legs too.
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation
        cabin: *cabin
        flights: *legs
        payment_id: *payment
      required: [reservation_id, cabin, flights, payment_id]
      additionalProperties: false
    annotations: {readOnlyHint: false, consequentialHint: true}

  - name: update_reservation_baggages
    title: Change bags
    description: Sets how many bags a reservation has, and charges for each further paid one.
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation
        total_baggages: *bags
        nonfree_baggages: *paid
        payment_id: *payment
      required: [reservation_id, total_baggages, nonfree_baggages, payment_id]
      additionalProperties: false
    annotations: {readOnlyHint: false, consequentialHint: true}

  - name: update_reservation_passengers
    title: Change passengers
    description: Replaces who travels on a reservation. Their number cannot change.
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation
        passengers: *passengers
      required: [reservation_id, passengers]
      additionalProperties: false
    annotations: {readOnlyHint: false}

  - name: send_certificate
    title: Send a certificate
    description: Gives a customer a travel certificate as compensation. Returns its id.
    inputSchema:
      type: object
      properties:
        user_id: *user
        amount: {type: number, description: Its worth in dollars.}
      required: [user_id, amount]
      additionalProperties: false
    annotations: {readOnlyHint: false, consequentialHint: true}

  - name: calculate
    title: Calculate
    description: Stands in for a calculator. This model of the page answers with a fixed note.
    inputSchema:
      type: object
      properties:
        expression: {type: string, description: The sum to work out.}
      required: [expression]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: think
    title: Think
    description: Lets you reason in writing before the next call. It returns nothing and changes nothing.
    inputSchema:
      type: object
      properties:
        thought: {type: string, description: Your reasoning.}
      required: [thought]
      additionalProperties: false
    annotations: {readOnlyHint: true}

  - name: transfer_to_human_agents
    title: Hand over
    description: Hands the conversation to a person at the airline, when no other tool can help.
    inputSchema:
      type: object
      properties:
        summary: {type: string, description: What the customer needs.}
      required: [summary]
      additionalProperties: false
    annotations: {readOnlyHint: true}
