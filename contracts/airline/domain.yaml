# yaml-language-server: $schema=../../schemas/domain.json
# The airline tools of tau-bench (github.com/sierra-research/tau-bench, MIT, commit 7362a17), quirks included.
# The records here are made up. Pass the benchmark's database with --state to replay its runs.
toolpact: 1
name: airline
state:
  flights:
    HAT001:
      flight_number: HAT001
      origin: JFK
      destination: ORD
      scheduled_departure_time_est: "08:00:00"
      scheduled_arrival_time_est: "10:00:00"
      dates:
        2024-05-20: &open
          status: available
          available_seats: {basic_economy: 4, economy: 9, business: 1}
          prices: {basic_economy: 60, economy: 120, business: 380}
        2024-05-21: {status: cancelled}
        2024-05-22: {<<: *open, prices: {basic_economy: 70, economy: 150, business: 400}}
    HAT002:
      flight_number: HAT002
      origin: ORD
      destination: SEA
      scheduled_departure_time_est: "12:00:00"
      scheduled_arrival_time_est: "16:00:00"
      dates: {2024-05-20: *open}
  reservations:
    QWERTZ:
      reservation_id: QWERTZ
      user_id: ada_okafor_1
      origin: JFK
      destination: ORD
      flight_type: one_way
      cabin: economy
      flights: [{flight_number: HAT001, date: 2024-05-20, price: 110, origin: JFK, destination: ORD}]
      passengers: [{first_name: Ada, last_name: Okafor, dob: 1988-02-14}]
      payment_history: [{payment_id: credit_card_1, amount: 110}]
      created_at: 2024-05-02T09:00:00
      total_baggages: 1
      nonfree_baggages: 0
      insurance: no
  users:
    ada_okafor_1:
      name: {first_name: Ada, last_name: Okafor}
      dob: 1988-02-14
      membership: silver
      payment_methods:
        credit_card_1: {id: credit_card_1, source: credit_card, brand: visa, last_four: "4242"}
        gift_card_1: {id: gift_card_1, source: gift_card, amount: 100}
        certificate_1: {id: certificate_1, source: certificate, amount: 150}
      reservations: [QWERTZ]

invariants:
  the_timetable_never_changes: state.flights == before.flights
  no_reservation_is_lost: size(state.reservations) >= size(before.reservations)
  no_user_is_added_or_lost: size(state.users) == size(before.users)

guards:
  user_exists: {find: user, in: state.users, id: input.user_id, message: user not found}
  reservation_exists: {find: reservation, in: state.reservations, id: input.reservation_id, message: reservation not found}
  # For a leg, and a number of seats.
  leg_is_bookable:
    - find: flight
      in: state.flights
      id: leg.flight_number
      message: flight ${leg.flight_number} not found
    - find: day
      in: flight.dates
      id: leg.date
      message: flight ${leg.flight_number} not found on date ${leg.date}
    - require: day.status == 'available'
      message: flight ${leg.flight_number} not available on date ${leg.date}
    - require: day.available_seats[input.cabin] >= seats
      message: not enough seats on flight ${leg.flight_number}

routines:
  # For a reservation, and a cost that may be negative.
  charge:
    - find: method
      in: state.users[reservation.user_id].payment_methods
      id: input.payment_id
      message: payment method not found
    - require: method.source != 'certificate'
      message: certificate cannot be used to update reservation
    - require: method.source != 'gift_card' || method.amount >= cost
      message: gift card balance is not enough
    - if: method.source == 'gift_card'
      add:
        method.amount: ${-cost}
    - if: cost != 0
      append:
        reservation.payment_history:
          payment_id: ${input.payment_id}
          amount: ${cost}

effects:
  book_reservation:
    inputs:
      user_id: string
      origin: string
      destination: string
      flight_type: [one_way, round_trip]
      cabin: &cabin [basic_economy, economy, business]
      flights: &legs {type: array, items: {type: object, required: [flight_number, date]}}
      passengers: array
      payment_methods: {type: array, items: {type: object, required: [payment_id, amount], properties: {amount: {type: number}}}}
      total_baggages: integer
      nonfree_baggages: integer
      insurance: [yes, no]
    steps:
      - guard: user_exists
      - let:
          seats: ${size(input.passengers)}
      - each: leg
        in: input.flights
        steps: {guard: leg_is_bookable}
        collect:
          legs:
            ...: ${leg}
            price: ${day.prices[input.cabin]}
            origin: ${flight.origin}
            destination: ${flight.destination}
      - each: payment
        in: input.payment_methods
        steps:
          - find: method
            in: user.payment_methods
            id: payment.payment_id
            message: payment method ${payment.payment_id} not found
          - require: method.source == 'credit_card' || method.amount >= payment.amount
            message: not enough balance in payment method ${payment.payment_id}
      - let:
          total: "${seats * sum(legs.map(l, l.price)) + 50 * input.nonfree_baggages + (input.insurance == 'yes' ? 30 * seats : 0)}"
          paid: ${sum(input.payment_methods.map(p, p.amount))}
          id: ${(['HATHAT', 'HATHAU'].filter(id, !(id in state.reservations)) + ['HATHAV'])[0]}
      - require: paid == total
        message: payment amount does not add up, total price is ${total}, but paid ${paid}
      - each: payment
        in: input.payment_methods
        steps:
          - {find: method, in: user.payment_methods, id: payment.payment_id}
          - if: method.source == 'gift_card'
            add:
              method.amount: ${-payment.amount}
          - if: method.source == 'certificate'
            remove: method
      - set:
          state.reservations[id]:
            ...: ${without(input, 'payment_methods')}
            reservation_id: ${id}
            flights: ${legs}
            payment_history: ${input.payment_methods}
            created_at: 2024-05-15T15:00:00
      - append:
          user.reservations: ${id}
    result: ${state.reservations[id]}

  cancel_reservation:
    inputs: {reservation_id: string}
    steps:
      - guard: reservation_exists
      - each: payment
        in: reservation.payment_history
        steps:
          append:
            reservation.payment_history:
              payment_id: ${payment.payment_id}
              amount: ${-payment.amount}
      - set: {reservation.status: cancelled}
    result: ${reservation}

  update_reservation_flights:
    inputs: {reservation_id: string, cabin: *cabin, flights: *legs, payment_id: string}
    steps:
      - guard: reservation_exists
      - let:
          seats: ${size(reservation.passengers)}
      - each: leg
        in: input.flights
        steps:
          - let:
              kept: ${reservation.flights.filter(old, input.cabin == reservation.cabin && old.flight_number == leg.flight_number && old.date == leg.date)}
          - if: size(kept) == 0
            guard: leg_is_bookable
          - let:
              route: "${size(kept) > 0 ? kept[0] : state.flights[leg.flight_number]}"
        collect:
          legs:
            ...: ${leg}
            price: "${size(kept) > 0 ? route.price : route.dates[leg.date].prices[input.cabin]}"
            origin: ${route.origin}
            destination: ${route.destination}
      - let:
          cost: ${seats * (sum(legs.map(l, l.price)) - sum(reservation.flights.map(l, l.price)))}
      - do: charge
      - set:
          reservation.flights: ${legs}
    result: ${reservation}

  update_reservation_baggages:
    inputs: {reservation_id: string, total_baggages: integer, nonfree_baggages: integer, payment_id: string}
    steps:
      - guard: reservation_exists
      - let:
          cost: ${50 * max(0, input.nonfree_baggages - reservation.nonfree_baggages)}
      - do: charge
      - set:
          reservation.total_baggages: ${input.total_baggages}
          reservation.nonfree_baggages: ${input.nonfree_baggages}
    result: ${reservation}

  update_reservation_passengers:
    inputs: {reservation_id: string, passengers: array}
    steps:
      - guard: reservation_exists
      - require: size(input.passengers) == size(reservation.passengers)
        message: number of passengers does not match
      - set:
          reservation.passengers: ${input.passengers}
    result: ${reservation}

  send_certificate:
    inputs: {user_id: string, amount: number}
    steps:
      - guard: user_exists
      - let:
          unused: ${['certificate_3221322', 'certificate_3221323', 'certificate_3221324'].filter(id, !(id in user.payment_methods))}
          id: "${size(unused) > 0 ? unused[0] : null}"
          done: Certificate ${id} added to user ${input.user_id} with amount ${input.amount}.
      - if: id != null
        set:
          user.payment_methods[id]:
            source: certificate
            amount: ${input.amount}
            id: ${id}
    result: "${id != null ? done : null}"

  get_user_details:
    inputs: {user_id: string}
    steps: {guard: user_exists}
    result: ${user}

  get_reservation_details:
    inputs: {reservation_id: string}
    steps: {find: reservation, in: state.reservations, id: input.reservation_id, message: user not found}
    result: ${reservation}

  list_all_airports:
    result:
      {SFO: San Francisco, JFK: New York, LAX: Los Angeles, ORD: Chicago, DFW: Dallas, DEN: Denver, SEA: Seattle,
       ATL: Atlanta, MIA: Miami, BOS: Boston, PHX: Phoenix, IAH: Houston, LAS: Las Vegas, MCO: Orlando, EWR: Newark,
       CLT: Charlotte, MSP: Minneapolis, DTW: Detroit, PHL: Philadelphia, LGA: LaGuardia}

  search_direct_flight:
    inputs: &search {origin: string, destination: string, date: string}
    steps:
      each: flight
      in: values(state.flights).filter(f, f.origin == input.origin && f.destination == input.destination)
      where: input.date in flight.dates && flight.dates[input.date].status == 'available'
      collect:
        found: ${merge(without(flight, 'dates'), flight.dates[input.date])}
    result: ${found}

  search_onestop_flight:
    inputs: *search
    steps:
      - let:
          arriving: ${values(state.flights).filter(f, f.destination == input.destination)}
      - each: first
        in: values(state.flights).filter(f, f.origin == input.origin)
        where: input.date in first.dates && first.dates[input.date].status == 'available'
        steps:
          - let:
              onward: "${first.scheduled_arrival_time_est.endsWith('+1') ? addDays(input.date, 1) : input.date}"
          - each: second
            in: arriving
            where: >-
              second.origin == first.destination && first.scheduled_arrival_time_est <= second.scheduled_departure_time_est &&
              onward in second.dates && second.dates[onward].status == 'available'
            collect:
              pairs:
                - ...: ${merge(without(first, 'dates'), first.dates[input.date])}
                  date: ${input.date}
                - ...: ${merge(without(second, 'dates'), get(second.dates, input.date, {}))}
                  date: ${onward}
        collect:
          found: ${pairs}
    result: ${found.flatten()}

  calculate:
    inputs: {expression: string}
    result: This model of the page does no arithmetic. Work it out yourself.

  think:
    inputs: {thought: string}
    result: ""

  transfer_to_human_agents:
    inputs: {summary: string}
    result: Transfer successful
