# Anchors, aliases and merge keys at every level that a mutant edits.
format: ess/3
system: twin
domain: twin.desk
entities:
  - name: twin.desk.Left
    identity: {name: id, type: Uuid}
    fields: &fields [{name: low, type: Integer}, {name: high, type: Integer}]
    lifecycle: &lifecycle
      initial: New
      states: [New, Held, Done]
      terminal: [Done]
      transitions:
        - {name: hold, from: &live [New, Held], to: Held}
        - {name: finish, from: *live, to: Done}
  - name: twin.desk.Right
    identity: {name: id, type: Uuid}
    fields: *fields
    lifecycle: *lifecycle
errors: [{name: twin.desk.Bad}, {name: twin.desk.Late}]
events: [{name: twin.desk.Done}, {name: twin.desk.Seen}]
actors:
  - {name: twin.desk.Day, may: &grants [twin.desk.HoldLeft, twin.desk.Check]}
  - {name: twin.desk.Night, may: *grants}
commands:
  - name: twin.desk.HoldLeft
    input: &input [{name: id, type: Uuid}, {name: low, type: Integer}, {name: high, type: Integer}]
    outcomes:
      - &small
        name: small
        when: &guard low <= 0
        error: &bad twin.desk.Bad
      - name: crossed
        when: &crossed
          all:
            - low > high
            - *guard
        error: *bad
      - &held
        name: held
        moves: twin.desk.Left.hold
        instance: id
        sets: &sets
          low: input.low
          high: input.high
        emits: &emits [twin.desk.Done, twin.desk.Seen]
      - &late {name: late, wrong_state: true, error: twin.desk.Late}
  - name: twin.desk.FinishLeft
    input: *input
    outcomes:
      - *small
      - {name: crossed, when: *crossed, <<: {error: twin.desk.Late}}
      - <<: *held
        moves: twin.desk.Left.finish
      - *late
  - name: twin.desk.HoldRight
    input: *input
    outcomes:
      - {<<: [*held], moves: twin.desk.Right.hold, sets: {<<: *sets, high: input.low}}
      - *late
  - name: twin.desk.FinishRight
    input: *input
    outcomes:
      - {name: done, moves: twin.desk.Right.finish, instance: id, sets: *sets, emits: *emits}
      - *late
  - name: twin.desk.Check
    input: *input
    outcomes: &checks
      - {name: low, when: [low: {gt: 3}, high < 9], error: twin.desk.Bad}
      - {name: high, when: high > 7, error: twin.desk.Late}
      - {name: fine, emits: [twin.desk.Seen]}
  - name: twin.desk.Recheck
    input: *input
    outcomes: *checks
views:
  - {name: twin.desk.Lefts, source: twin.desk.Left, fields: *fields, order_by: &keys [low, high desc]}
  - {name: twin.desk.Rights, source: twin.desk.Right, fields: *fields, order_by: *keys}
components:
  - component: desk
    owns: {domains: [twin.desk]}
    accepts: {commands: [twin.desk.HoldLeft, twin.desk.HoldRight]}
    reached_by: network
