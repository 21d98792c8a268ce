# yaml-language-server: $schema=../../schemas/cases.json
toolpact: 1
# Each case asks only that the database ends as the script leaves it, as tau-bench does.
cases:
  - id: book-a-connection
    prompt: >-
      I am ada_okafor_1. Book me one way from JFK to Seattle on 20 May 2024, in economy, with no bags and no insurance.
      Use my certificate in full, and my credit card for the rest.
    script:
      - {effect: get_user_details, args: {user_id: ada_okafor_1}}
      - {effect: search_onestop_flight, args: {origin: JFK, destination: SEA, date: 2024-05-20}}
      - effect: book_reservation
        args:
          user_id: ada_okafor_1
          origin: JFK
          destination: SEA
          flight_type: one_way
          cabin: economy
          flights: [{flight_number: HAT001, date: 2024-05-20}, {flight_number: HAT002, date: 2024-05-20}]
          passengers: [{first_name: Ada, last_name: Okafor, dob: 1988-02-14}]
          payment_methods: [{payment_id: certificate_1, amount: 150}, {payment_id: credit_card_1, amount: 90}]
          total_baggages: 0
          nonfree_baggages: 0
          insurance: no
    expect: {state: script}

  - id: later-flight-and-a-bag
    prompt: Move QWERTZ to the same flight on 22 May, then add a second bag, which is not free. Put both on gift_card_1.
    script:
      - {effect: search_direct_flight, args: {origin: JFK, destination: ORD, date: 2024-05-22}}
      - effect: update_reservation_flights
        args: {reservation_id: QWERTZ, cabin: economy, flights: [{flight_number: HAT001, date: 2024-05-22}], payment_id: gift_card_1}
      - effect: update_reservation_baggages
        args: {reservation_id: QWERTZ, total_baggages: 2, nonfree_baggages: 1, payment_id: gift_card_1}
    expect: {state: script}

  - id: cancel-and-compensate
    prompt: Cancel QWERTZ, and send its owner a certificate for 50 dollars.
    script:
      - {effect: cancel_reservation, args: {reservation_id: QWERTZ}}
      - {effect: send_certificate, args: {user_id: ada_okafor_1, amount: 50}}
    expect: {state: script}
