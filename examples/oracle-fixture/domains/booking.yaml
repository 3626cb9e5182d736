domain: oracle.booking
summary: A stay, from its booking to the guest's departure.

types:
  - name: oracle.booking.BookingId
    kind: newtype
    of: Uuid

entities:
  - name: oracle.booking.Booking
    identity: {name: booking_id, type: oracle.booking.BookingId}
    fields:
      - {name: room, type: String}
      - {name: guest, type: String}
      - {name: nights, type: Integer}
      - {name: checkout_hour, type: Integer}
    invariants:
      - nights >= 1
    lifecycle:
      initial: Booked
      states: [Booked, Staying, Departed, Cancelled]
      terminal: [Departed, Cancelled]
      transitions:
        - {name: arrive, from: [Booked], to: Staying}
        - {name: depart, from: [Staying], to: Departed}
        - {name: cancel, from: [Booked], to: Cancelled}

errors:
  - name: oracle.booking.StayNotOffered
    summary: A stay lasts from 1 to 28 nights.
  - name: oracle.booking.NoSuchBooking
  - name: oracle.booking.WrongState

events:
  # `room` and `guest` have one type, so a binding could map them crosswise and still compile.
  - name: oracle.booking.RoomBooked
    fields: &stay
      - {name: booking_id, type: oracle.booking.BookingId}
      - {name: room, type: String}
      - {name: guest, type: String}
  - {name: oracle.booking.GuestCheckedIn, fields: *stay}
  - {name: oracle.booking.CheckoutMoved, fields: *stay}
  - {name: oracle.booking.GuestCheckedOut, fields: *stay}
  - {name: oracle.booking.BookingCancelled, fields: *stay}

commands:
  - name: oracle.booking.BookRoom
    input:
      - {name: room, type: String}
      - {name: guest, type: String}
      - {name: nights, type: Integer}
    outcomes:
      - name: stay-not-offered
        when:
          any: [nights < 1, nights > 28]
        error: oracle.booking.StayNotOffered

      - name: booked
        creates: oracle.booking.Booking
        instance: booking_id
        sets:
          room: input.room
          guest: input.guest
          nights: input.nights
          checkout_hour: 11
        emits: [oracle.booking.RoomBooked]
        payload:
          oracle.booking.RoomBooked:
            booking_id: {generated: true}
            room: input.room
            guest: input.guest

  - name: oracle.booking.CheckIn
    input:
      - {name: booking_id, type: oracle.booking.BookingId}
    outcomes:
      - &not-found {name: not-found, unknown_instance: true, error: oracle.booking.NoSuchBooking}
      - &wrong-state {name: wrong-state, wrong_state: true, error: oracle.booking.WrongState}
      - name: checked-in
        moves: oracle.booking.Booking.arrive
        instance: booking_id
        emits: [oracle.booking.GuestCheckedIn]
        payload:
          oracle.booking.GuestCheckedIn: &this-stay
            booking_id: input.booking_id
            room: {subject: room}
            guest: {subject: guest}

  - name: oracle.booking.MoveCheckout
    input:
      - {name: booking_id, type: oracle.booking.BookingId}
      - {name: checkout_hour, type: Integer}
    outcomes:
      - *not-found
      - name: moved
        updates: oracle.booking.Booking
        instance: booking_id
        # The finding: no view, guard or event ever tells whether this write happened.
        sets:
          checkout_hour: input.checkout_hour
        emits: [oracle.booking.CheckoutMoved]
        payload:
          oracle.booking.CheckoutMoved: *this-stay

  - name: oracle.booking.CheckOut
    input:
      - {name: booking_id, type: oracle.booking.BookingId}
    outcomes:
      - *not-found
      - *wrong-state
      - name: checked-out
        moves: oracle.booking.Booking.depart
        instance: booking_id
        emits: [oracle.booking.GuestCheckedOut]
        payload:
          oracle.booking.GuestCheckedOut: *this-stay

  - name: oracle.booking.CancelBooking
    input:
      - {name: booking_id, type: oracle.booking.BookingId}
    outcomes:
      - *not-found
      - *wrong-state
      - name: cancelled
        moves: oracle.booking.Booking.cancel
        instance: booking_id
        emits: [oracle.booking.BookingCancelled]
        payload:
          oracle.booking.BookingCancelled: *this-stay

views:
  - name: oracle.booking.Bookings
    source: oracle.booking.Booking
    consistency: read_your_writes
    fields:
      - {name: booking_id, type: oracle.booking.BookingId}
      - {name: room, type: String}
      - {name: guest, type: String}
      - {name: nights, type: Integer}
      - {name: state, type: oracle.booking.Booking.State}

  # A projection that catches up later, so a scenario polls it. `room` only breaks ties.
  - name: oracle.booking.Arrivals
    source: oracle.booking.Booking
    consistency: eventual
    filter: state == Booked
    order_by: [nights desc, room asc]
    fields:
      - {name: booking_id, type: oracle.booking.BookingId}
      - {name: room, type: String}
      - {name: nights, type: Integer}
