components:
  - name: front-desk
    owns:
      domains: [oracle.booking]
    accepts:
      commands:
        - oracle.booking.BookRoom
        - oracle.booking.CheckIn
        - oracle.booking.MoveCheckout
        - oracle.booking.CheckOut
        - oracle.booking.CancelBooking
    publishes:
      events:
        - oracle.booking.RoomBooked
        - oracle.booking.GuestCheckedIn
        - oracle.booking.CheckoutMoved
        - oracle.booking.GuestCheckedOut
        - oracle.booking.BookingCancelled

  - name: housekeeping
    owns:
      domains: [oracle.housekeeping]
    accepts:
      commands: [oracle.housekeeping.RequestTask]
    publishes:
      events:
        - oracle.housekeeping.TaskScheduled
        - oracle.housekeeping.TaskEscalated

# All four ask for a task. They differ in what happens when nobody is free to take it.
bindings:
  - name: prepare-the-room
    summary: The room has to be ready, so keep asking.
    when: {event: oracle.booking.RoomBooked}
    invoke: {command: oracle.housekeeping.RequestTask}
    mapping: {room: event.room, guest: event.guest, task: Prepare}
    delivery: at_least_once
    on_failure: retry

  - name: bring-a-welcome-drink
    summary: A late welcome is worse than none, so give up at once.
    when: {event: oracle.booking.GuestCheckedIn}
    invoke: {command: oracle.housekeeping.RequestTask}
    mapping: {room: event.room, guest: event.guest, task: Welcome}
    delivery: at_most_once
    on_failure: drop

  - name: clean-the-room
    summary: A room that nobody will clean is the manager's problem.
    when: {event: oracle.booking.GuestCheckedOut}
    invoke: {command: oracle.housekeeping.RequestTask}
    mapping: {room: event.room, guest: event.guest, task: Clean}
    delivery: at_least_once
    on_failure:
      escalate: {emits: oracle.housekeeping.TaskEscalated}

  - name: release-the-room
    summary: Worth three attempts, and no more.
    when: {event: oracle.booking.BookingCancelled}
    invoke: {command: oracle.housekeeping.RequestTask}
    mapping: {room: event.room, guest: event.guest, task: Release}
    delivery: at_least_once
    on_failure:
      retry: {attempts: 3}
