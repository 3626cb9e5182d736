# The whole specification of the service in seats.py. adapter.py is the part to copy.
format: ess/23
system: seats
version: v1
domain: seats.sale
summary: Places at a workshop, sold until none is left.

types:
  - {name: seats.sale.WorkshopId, kind: newtype, of: Uuid}

entities:
  - name: seats.sale.Workshop
    identity: {name: workshop_id, type: seats.sale.WorkshopId}
    fields:
      - {name: title, type: String}
      - {name: free_seats, type: Integer}
    lifecycle: {initial: OnSale, states: [OnSale], terminal: [OnSale]}

errors:
  - {name: seats.sale.NoSeats}
  - {name: seats.sale.NoSuchWorkshop}
  - {name: seats.sale.SoldOut}

events:
  - name: seats.sale.WorkshopAnnounced
    fields: [{name: workshop_id, type: seats.sale.WorkshopId}]
  - name: seats.sale.SeatSold
    fields: [{name: workshop_id, type: seats.sale.WorkshopId}]

commands:
  - name: seats.sale.Announce
    input:
      - {name: title, type: String}
      - {name: seats, type: Integer}
    outcomes:
      - {name: no-seats, when: seats < 1, error: seats.sale.NoSeats}
      - name: announced
        creates: seats.sale.Workshop
        instance: workshop_id
        sets: {title: input.title, free_seats: input.seats}
        emits: [seats.sale.WorkshopAnnounced]
        payload:
          seats.sale.WorkshopAnnounced: {workshop_id: {generated: true}}

  - name: seats.sale.SellSeat
    input:
      - {name: workshop_id, type: seats.sale.WorkshopId}
    outcomes:
      - {name: not-found, unknown_instance: true, error: seats.sale.NoSuchWorkshop}
      - name: sold-out
        when_subject: {predicate: free_seats < 1}
        error: seats.sale.SoldOut
      - name: sold
        updates: seats.sale.Workshop
        instance: workshop_id
        sets:
          free_seats: {increment: -1}
        emits: [seats.sale.SeatSold]
        payload:
          seats.sale.SeatSold: {workshop_id: input.workshop_id}

views:
  - name: seats.sale.Workshops
    source: seats.sale.Workshop
    consistency: read_your_writes
    fields:
      - {name: workshop_id, type: seats.sale.WorkshopId}
      - {name: title, type: String}
      - {name: free_seats, type: Integer}

components:
  - name: box-office
    owns: {domains: [seats.sale]}
    accepts: {commands: [seats.sale.Announce, seats.sale.SellSeat]}
    publishes: {events: [seats.sale.WorkshopAnnounced, seats.sale.SeatSold]}
