# yaml-language-server: $schema=../../schemas/contract.json
# Flawed on purpose, as first drafts are. v2.yaml mends it.
toolpact: 1
name: support-desk
version: 1
domain: ticket
tools:
  - name: search_tickets
    description: Search tickets.
    inputSchema:
      type: object
      properties:
        query: {type: string}

  - name: get_ticket
    description: Get a ticket.
    inputSchema:
      type: object
      properties:
        ticket_id: {type: string}

  - name: update_ticket
    description: Update a ticket.
    effect: set_priority
    bind: {priority: value}
    inputSchema:
      type: object
      properties:
        ticket_id: {type: string}
        value: {type: string}

  - name: change_ticket
    description: Change a ticket.
    effect: assign_team
    bind: {team: value}
    inputSchema:
      type: object
      properties:
        ticket_id: {type: string}
        value: {type: string}

  - name: add_note
    description: Add a note.
    inputSchema:
      type: object
      properties:
        ticket_id: {type: string}
        body: {type: string}
        kind: {type: string}

  - name: close_ticket
    description: Close a ticket.
    inputSchema:
      type: object
      properties:
        ticket_id: {type: string}
