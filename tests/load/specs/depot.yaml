# Uses the common and the rare constructs that the corpus does not.
format: ess/37
system: depot
version: 2
domain: depot.yard
domains: [depot.yard]
preconditions:
  - {command: depot.yard.OpenBay, as: depot.yard.Clerk, input: {code: B-1, size: 3}}
types:
  - {name: depot.yard.BayCode, kind: newtype, of: String, prefix: B-, alphabet: "B-0123456789"}
  - {name: depot.yard.CrateId, kind: newtype, of: Uuid}
  - {name: depot.yard.Size, kind: newtype, of: Integer, invariants: [value >= 0]}
  - name: depot.yard.Grade
    kind: enum
    ordered: true
    attributes: [{name: weight, type: Integer}]
    variants:
      - {name: Light, attributes: {weight: 1}}
      - {name: Heavy, wire: heavy, attributes: {weight: 5}}
  - name: depot.yard.Label
    kind: struct
    shorthand: text
    fields: [{name: text, type: String}, {name: count, type: Optional<Integer>}]
  - name: depot.yard.Line
    kind: struct
    fields: [{name: crate_id, type: depot.yard.CrateId}, {name: grade, type: depot.yard.Grade}]
  - {name: depot.yard.Route, kind: union, tag: kind, variants: {Local: null, Far: depot.yard.Label}}
conversions:
  - {from: Integer, to: depot.yard.Size, because: sizes are counted}
entities:
  - name: depot.yard.Bay
    identity: {name: code, type: depot.yard.BayCode}
    fields:
      - {name: size, type: depot.yard.Size}
      - {name: label, type: Optional<depot.yard.Label>, presence: omitted_when_absent}
      - {name: notes, type: List<String>}
    relations:
      - {name: crates, kind: owns, target: depot.yard.Crate, cardinality: many, via: bay}
    lifecycle:
      initial: Open
      states: [Open, {name: Shut, summary: Takes nothing.}]
      terminal: [Shut]
      transitions: [{name: shut, from: [Open], to: Shut}]
  - name: depot.yard.Crate
    identity: {name: crate_id, type: depot.yard.CrateId}
    fields:
      - {name: bay, type: depot.yard.BayCode}
      - {name: grade, type: depot.yard.Grade}
      - {name: mass, type: Optional<Decimal>}
    lifecycle:
      initial: Held
      states: [Held, Gone]
      terminal: [Gone]
      transitions: [{name: ship, from: [Held], to: Gone}]
errors:
  - {name: depot.yard.Refused}
  - {name: depot.yard.Busy}
  - {name: depot.yard.Missing, fields: [{name: code, type: depot.yard.BayCode}]}
events:
  - {name: depot.yard.BayOpened, fields: [{name: code, type: depot.yard.BayCode}]}
  - {name: depot.yard.Stocked, fields: [{name: best, type: depot.yard.Grade}]}
  - {name: depot.yard.Shipped, fields: [{name: crate_id, type: depot.yard.CrateId}]}
  - {name: depot.yard.Counted, fields: [{name: crates, type: Integer}]}
  - {name: depot.yard.Lost}
  - name: depot.yard.Arrived
    fields:
      - {name: code, type: depot.yard.BayCode}
      - {name: lines, type: List<depot.yard.Line>}
      - {name: route, type: depot.yard.Route}
actors:
  - name: depot.yard.Clerk
    attributes: [{name: home, type: depot.yard.BayCode}]
    may: [depot.yard.OpenBay, depot.yard.Stock, depot.yard.Crates]
outcome_groups:
  - name: outages
    domain: depot.yard
    except: [depot.yard.OpenBay]
    outcomes: [{name: busy, external: the yard is busy, error: depot.yard.Busy}]
commands:
  - name: depot.yard.OpenBay
    input:
      - {name: code, type: depot.yard.BayCode}
      - {name: size, type: Optional<depot.yard.Size>, example: 4}
    outcomes:
      - {name: taken, existing_instance: true, error: depot.yard.Refused}
      - name: opened
        creates: depot.yard.Bay
        instance: code
        sets: {size: {input: size, else: 10}, label: new, notes: []}
        emits: [depot.yard.BayOpened]
        payload: {depot.yard.BayOpened: {code: input.code}}
  - name: depot.yard.Stock
    input:
      - {name: code, type: depot.yard.BayCode}
      - {name: lines, type: List<depot.yard.Line>}
      - {name: note, type: String}
      - {name: extra, type: Integer}
    outcomes:
      - {name: no-bay, unknown_instance: true, error: depot.yard.Refused}
      - {name: foreign, when_subject: {predicate: code != caller.home}, error: depot.yard.Refused}
      - name: stocked
        updates: depot.yard.Bay
        instance: code
        sets:
          size: {expr: "subject.size + input.extra * 2"}
          label: {text: input.note, count: input.extra}
          notes: {append: input.note}
        affects:
          - entity: depot.yard.Crate
            each: {in: input.lines, as: line, repeated: last_wins}
            instance: line.crate_id
            sets: {bay: input.code, grade: line.grade}
        emits: [depot.yard.Stocked]
        payload:
          depot.yard.Stocked:
            best:
              related:
                entity: depot.yard.Crate
                where: bay == input.code
                order_by: [grade desc, crate_id]
                first: grade
  - name: depot.yard.Shut
    input:
      - {name: code, type: depot.yard.BayCode}
      - {name: crate_id, type: Optional<depot.yard.CrateId>}
      - {name: reason, type: Optional<String>}
    outcomes:
      - {name: closed, wrong_state: true, error: depot.yard.Refused}
      - name: shut
        moves: depot.yard.Bay.shut
        instance: code
        affects: [{entity: depot.yard.Crate, where: bay == subject.code, moves: depot.yard.Crate.ship}]
        emits: [depot.yard.Lost]
  - name: depot.yard.ShipAll
    input: [{name: bays, type: List<depot.yard.BayCode>}]
    outcomes:
      - name: no-bay
        when_related: {via: input.bays, exists: false}
        error: depot.yard.Missing
        payload: {depot.yard.Missing: {code: {missing: input.bays}}}
      - name: shipped
        moves: depot.yard.Crate.ship
        instances: {where: {exists: {in: input.bays, as: b, that: bay == b}}}
        emits:
          - {event: depot.yard.Shipped, each: changed, when_state: [Held]}
          - depot.yard.Counted
        payload:
          depot.yard.Shipped: {crate_id: {changed: crate_id}}
          depot.yard.Counted: {crates: {count: changed}}
views:
  - name: depot.yard.Crates
    source: depot.yard.Crate
    consistency: read_your_writes
    filter: bay.state == Open
    fields:
      - {name: crate_id, type: depot.yard.CrateId}
      - {name: room, type: Optional<depot.yard.Size>, field: {related: {via: bay, field: size}}}
      - {name: load, type: Integer, expr: "coalesce(round(mass / grade.weight, 0, down), 0)"}
  - name: depot.yard.Totals
    source: depot.yard.Crate
    group_by: [bay]
    fields:
      - {name: bay, type: depot.yard.BayCode}
      - {name: held, type: Integer, aggregate: {count: {}, where: state == Held}}
      - {name: mass, type: Optional<Decimal>, aggregate: {sum: mass, skip_absent: true}}
      - {name: worst, type: Optional<depot.yard.Grade>, aggregate: {max: grade}}
  - name: depot.yard.Bays
    source: depot.yard.Bay
    params: [{name: page, type: Integer}, {name: per, type: Integer}]
    order_by: [size desc, code]
    paging: {page: page, size: per, first_page: 1, total: true}
    fields: [{name: code, type: depot.yard.BayCode}, {name: size, type: depot.yard.Size}]
  - name: depot.yard.BayByCode
    source: depot.yard.Bay
    params: [{name: code, type: depot.yard.BayCode}]
    filter: code == param.code
    absent: {row: {size: 0}}
    fields: [{name: code, type: depot.yard.BayCode}, {name: size, type: depot.yard.Size}]
components:
  - component: yard
    owns: {domains: [depot.yard]}
    accepts: {commands: [depot.yard.Stock, depot.yard.OpenBay]}
    publishes: {events: [depot.yard.Stocked]}
    reached_by: network
    settings: [{name: region, type: String, required: true}]
bindings:
  - id: shut-on-arrival
    when: {event: depot.yard.Arrived, where: defined(event.code)}
    invoke: {command: depot.yard.Shut}
    selection_inputs: [{name: lines, from: event.lines, as: List<depot.yard.Line>}]
    selections:
      - {name: heavy, first: {in: lines, where: item.grade == Heavy}}
      - {name: light, first: {in: lines, where: item.grade == Light, excluding: [heavy]}}
      - {name: either, first_present: [heavy, light]}
    mapping:
      code: event.code
      crate_id: {selection: either, path: [crate_id]}
      reason: event.route.text
    delivery: at_least_once
    on_failure:
      drop: [depot.yard.Refused]
      retry: {except: [closed], attempts: 3}
topology:
  workloads:
    yard: {replicas: {min: 2, max: 4}, stateless: true, requires: [{postgres: yard-store}]}
