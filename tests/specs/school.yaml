# Enrolment: references, row sets, and effects on many rows.
format: ess/37
system: school
domain: school.roll
types:
  - {name: school.roll.CourseId, kind: newtype, of: Uuid}
  - {name: school.roll.PupilId, kind: newtype, of: String}
  - {name: school.roll.SeatId, kind: newtype, of: Uuid}
  - name: school.roll.Entry
    kind: struct
    fields: [{name: pupil_id, type: school.roll.PupilId}, {name: year, type: Integer}]
entities:
  - name: school.roll.Course
    identity: {name: course_id, type: school.roll.CourseId}
    fields: [{name: fee, type: Integer}, {name: follows, type: Optional<school.roll.CourseId>}]
    relations: [{name: earlier, kind: references, target: school.roll.Course, cardinality: one, via: follows}]
    lifecycle: {initial: Open, states: [Open, Closed], terminal: [Closed],
                transitions: [{name: close, from: [Open], to: Closed}]}
  - name: school.roll.Pupil
    identity: {name: pupil_id, type: school.roll.PupilId}
    fields: [{name: year, type: Integer}]
    lifecycle: {initial: Listed, states: [Listed], terminal: [Listed]}
  - name: school.roll.Seat
    identity: {name: seat_id, type: school.roll.SeatId}
    fields:
      - {name: course_id, type: school.roll.CourseId}
      - {name: pupil_id, type: school.roll.PupilId}
      - {name: owed, type: Integer}
    relations:
      - {name: course, kind: references, target: school.roll.Course, cardinality: one, via: course_id}
      - {name: pupil, kind: references, target: school.roll.Pupil, cardinality: one, via: pupil_id}
    lifecycle:
      initial: Held
      states: [Held, Paid, Done, Dropped]
      terminal: [Done, Dropped]
      transitions:
        - {name: pay, from: [Held], to: Paid}
        - {name: finish, from: [Paid], to: Done}
        - {name: drop, from: [Held, Paid], to: Dropped}
errors:
  - {name: school.roll.NotFound}
  - {name: school.roll.Full}
  - {name: school.roll.Barred}
  - {name: school.roll.NoCourse, fields: [{name: course_id, type: school.roll.CourseId}]}
events:
  - {name: school.roll.Offered, fields: [{name: course_id, type: school.roll.CourseId}, {name: old_fee, type: Optional<Integer>}]}
  - {name: school.roll.Imported}
  - {name: school.roll.Seated, fields: [{name: seat_id, type: school.roll.SeatId}]}
  - {name: school.roll.Paid, fields: [{name: year, type: Integer}, {name: old_fee, type: Optional<Integer>}]}
  - {name: school.roll.Closed, fields: [{name: top_debt, type: Integer}]}
  - {name: school.roll.Refunded, fields: [{name: owed, type: Integer}]}
  - {name: school.roll.Counted, fields: [{name: seats, type: Integer}]}
commands:
  - name: school.roll.Offer
    input: [{name: fee, type: Integer}, {name: follows, type: Optional<school.roll.CourseId>}]
    outcomes:
      - {name: no-course, when_related: {via: input.follows, exists: false}, error: school.roll.NotFound}
      - {name: dearer, when_related: {via: input.follows, predicate: fee > input.fee}, error: school.roll.Barred}
      - name: offered
        creates: school.roll.Course
        instance: course_id
        sets: {fee: input.fee, follows: input.follows}
        emits: [school.roll.Offered]
        payload:
          school.roll.Offered: {course_id: {generated: true}, old_fee: {related: {via: input.follows, field: fee}}}
  - name: school.roll.Import
    input: [{name: course_id, type: school.roll.CourseId}, {name: entries, type: List<school.roll.Entry>}]
    outcomes:
      - name: repeated
        when: {not: {distinct: {in: entries, as: entry, by: entry.pupil_id}}}
        error: school.roll.Barred
      - {name: no-course, unknown_instance: true, error: school.roll.NotFound}
      - name: imported
        updates: school.roll.Course
        instance: course_id
        affects:
          - entity: school.roll.Pupil
            each: {in: input.entries, as: entry, where: entry.year >= 1}
            instance: entry.pupil_id
            sets: {year: entry.year}
        emits: [school.roll.Imported]
  - name: school.roll.Enrol
    input: [{name: course_id, type: school.roll.CourseId}, {name: pupil_id, type: school.roll.PupilId}]
    outcomes:
      - {name: no-course, when_related: {via: input.course_id, exists: false}, error: school.roll.NotFound}
      - {name: no-pupil, when_related: {via: input.pupil_id, exists: false}, error: school.roll.NotFound}
      - name: too-dear
        when_related:
          all: [{via: input.course_id, predicate: fee > 500}, {via: input.pupil_id, predicate: year < 3}]
        error: school.roll.Barred
      - name: full
        when_related:
          entity: school.roll.Seat
          where: [course_id == input.course_id, state != Dropped]
          count: {gte: 30}
        error: school.roll.Full
      - name: seated
        creates: school.roll.Seat
        instance: seat_id
        sets:
          course_id: input.course_id
          pupil_id: input.pupil_id
          owed: {related: {via: input.course_id, field: fee}}
        emits: [school.roll.Seated]
        payload: {school.roll.Seated: {seat_id: {generated: true}}}
  - name: school.roll.Pay
    input: [{name: seat_id, type: school.roll.SeatId}, {name: amount, type: Integer}]
    outcomes:
      - {name: not-held, wrong_state: true, error: school.roll.Barred}
      - {name: short, when_subject: {predicate: owed > input.amount}, error: school.roll.Barred}
      - {name: withdrawn, when_related: {via: pupil_id, exists: false}, error: school.roll.NotFound}
      - {name: leaver, when_related: {via: pupil_id, predicate: year > 12}, error: school.roll.Full}
      - name: paid
        moves: school.roll.Seat.pay
        instance: seat_id
        emits: [school.roll.Paid]
        payload:
          school.roll.Paid:
            year: {related: {via: pupil_id, field: year}}
            old_fee: {related: {via: [course_id, follows], field: fee}}
  - name: school.roll.Close
    input: [{name: course_id, type: school.roll.CourseId}]
    outcomes:
      - {name: closed-already, wrong_state: true, error: school.roll.Barred}
      - name: empty
        when_related: {entity: school.roll.Seat, where: course_id == input.course_id, exists: false}
        error: school.roll.NotFound
      - name: closed
        when_related: {entity: school.roll.Seat, where: course_id == subject.course_id, forall: state != Held}
        moves: school.roll.Course.close
        instance: course_id
        affects: [{entity: school.roll.Seat, where: course_id == subject.course_id, moves: school.roll.Seat.finish}]
        emits: [school.roll.Closed]
        payload:
          school.roll.Closed:
            top_debt:
              related: {entity: school.roll.Seat, where: course_id == input.course_id, order_by: [owed desc, seat_id], first: owed}
      - {name: unpaid, error: school.roll.Full}
  - name: school.roll.Cancel
    input: [{name: courses, type: List<school.roll.CourseId>}]
    outcomes:
      - name: no-course
        when_related: {via: input.courses, exists: false}
        error: school.roll.NoCourse
        payload: {school.roll.NoCourse: {course_id: {missing: input.courses}}}
      - name: cancelled
        moves: school.roll.Seat.drop
        instances: {where: {exists: {in: input.courses, as: course, that: course_id == course}}}
        emits: [{event: school.roll.Refunded, each: changed, when_state: [Paid]}, school.roll.Counted]
        payload:
          school.roll.Refunded: {owed: {changed: owed}}
          school.roll.Counted: {seats: {count: changed}}
  - name: school.roll.Withdraw
    input: [{name: pupil_id, type: school.roll.PupilId}]
    outcomes:
      - {name: no-pupil, unknown_instance: true, error: school.roll.NotFound}
      - name: attending
        when_related:
          entity: school.roll.Seat
          where:
            - pupil_id == input.pupil_id
            - exists: {in: {entity: school.roll.Course}, as: course, that: [course.course_id == course_id, course.fee > 100]}
          exists: true
        error: school.roll.Barred
      - name: withdrawn
        deletes: school.roll.Pupil
        instance: pupil_id
        affects: [{entity: school.roll.Seat, where: [pupil_id == subject.pupil_id, state == Dropped], deletes: school.roll.Seat}]
views:
  - name: school.roll.Courses
    source: school.roll.Course
    consistency: read_your_writes
    fields:
      - {name: course_id, type: school.roll.CourseId}
      - {name: state, type: school.roll.Course.State}
      - {name: fee, type: Integer}
      - {name: follows, type: Optional<school.roll.CourseId>}
  - name: school.roll.Pupils
    source: school.roll.Pupil
    consistency: read_your_writes
    fields: [{name: pupil_id, type: school.roll.PupilId}, {name: year, type: Integer}]
  - name: school.roll.Seats
    source: school.roll.Seat
    consistency: read_your_writes
    fields:
      - {name: seat_id, type: school.roll.SeatId}
      - {name: state, type: school.roll.Seat.State}
      - {name: course_id, type: school.roll.CourseId}
      - {name: pupil_id, type: school.roll.PupilId}
      - {name: owed, type: Integer}
  - name: school.roll.Seniors
    source: school.roll.Seat
    filter: [course_id.state == Open, pupil_id.year >= 10]
    fields:
      - {name: seat_id, type: school.roll.SeatId}
      - {name: year, type: Optional<Integer>, field: {related: {via: pupil_id, field: year}}}
