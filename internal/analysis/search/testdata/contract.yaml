toolpact: 1
domain: domain.yaml
tools:
  - name: get_order
    description: Returns what is due for the seats on hold.
    annotations: {readOnlyHint: true}
  - name: hold_seats
    description: Holds seats for one show. Returns what is due.
    inputSchema:
      type: object
      properties:
        show_id: {type: string, description: Which show.}
        seats: {type: integer, minimum: 1, description: How many.}
      required: [show_id, seats]
  - name: release_seats
    description: Gives up the seats of one show, and the lounge. Returns what is due.
    availableWhen: [holding]
    inputSchema:
      type: object
      properties:
        show_id: {type: string, description: Which show.}
      required: [show_id]
  - name: add_lounge
    description: Adds the lounge to an order of 45 or more. Returns what is due.
