# One site or more for every class, in many of the spellings that the language allows. Größe: 🚚
format: ess/37
system: depot
domain: depot.yard
types:
  - {name: depot.yard.VanId, kind: newtype, of: Uuid}
  - {name: depot.yard.BayId, kind: newtype, of: Uuid}
  - {name: depot.yard.Fuel, kind: enum, variants: [Diesel, Battery]}
  - name: depot.yard.Trip
    kind: struct
    fields: [{name: origin, type: String}, {name: km, type: Integer}]
entities:
  - name: depot.yard.Bay
    identity: {name: bay_id, type: depot.yard.BayId}
    fields:
      - {name: width, type: Integer}
      - {name: covered, type: Boolean}
      - {name: sign, type: String}
      - {name: visitor, type: Optional<String>}
    lifecycle: {initial: Open, states: [Open], terminal: [Open]}
  - name: depot.yard.Van
    identity: {name: van_id, type: depot.yard.VanId}
    fields:
      - {name: plate, type: String}
      - {name: fuel, type: depot.yard.Fuel}
      - {name: load, type: Integer}
      - {name: trips, type: Integer}
      - {name: driver, type: Optional<String>}
      - {name: last, type: Optional<depot.yard.Trip>}
    invariants: [load >= 0]
    lifecycle:
      initial: Parked
      states: [Parked, Out, Repair, Sold]
      terminal: [Sold]
      transitions:
      - {name: leave, from: [Parked], to: Out}
      - name: park
        from:
        - Repair # comes back mended
        - Out
        to: "Parked"
      - {name: break, from: [Parked, Out], to: Repair}
      - {name: sell, from: [Parked, Repair], to: Sold}
errors:
  - {name: depot.yard.Busy}
  - {name: depot.yard.Closed}
  - {name: depot.yard.Heavy, fields: [{name: load, type: Integer}]}
events:
  - {name: depot.yard.Added, fields: [{name: van_id, type: depot.yard.VanId}]}
  - {name: depot.yard.Built, fields: [{name: bay_id, type: depot.yard.BayId}]}
  - name: depot.yard.Left
    fields:
      - {name: van_id, type: depot.yard.VanId}
      - {name: driver, type: String}
      - {name: origin, type: String}
      - {name: km, type: Integer}
  - {name: depot.yard.Moved, fields: [{name: van_id, type: depot.yard.VanId}]}
  - {name: depot.yard.Noted}
  - {name: depot.yard.Quoted, fields: [{name: price, type: Integer}]}
actors:
  - name: depot.yard.Clerk
    may:
      - depot.yard.Add
      - depot.yard.Send
      - depot.yard.Park
  - {name: depot.yard.Guest}
  - {name: depot.yard.Mechanic, may: [depot.yard.Break, depot.yard.Sell]}
  - {name: depot.yard.Timer, system: true, may: [depot.yard.Sweep]}
commands:
  - name: depot.yard.Build
    input: [{name: width, type: Integer}, {name: sign, type: String}]
    outcomes:
      - name: built
        creates: depot.yard.Bay
        instance: bay_id
        sets: {width: input.width, covered: false, sign: input.sign}
        emits: [depot.yard.Built]
        payload: {depot.yard.Built: {bay_id: {generated: true}}}
  - name: depot.yard.Add
    input:
      - {name: plate, type: String}
      - {name: fuel, type: depot.yard.Fuel}
      - {name: load, type: Integer}
      - {name: limit, type: Integer}
      - {name: bay_id, type: depot.yard.BayId}
      - {name: at, type: Timestamp}
      - {name: until, type: Timestamp}
      - {name: axles, type: List<Integer>}
    outcomes:
    - name: heavy
      when: "load>limit"   # quoted, and without blanks
      error: depot.yard.Heavy
      payload:
        depot.yard.Heavy: {load: input.load}
    # A comment between two outcomes.
    - name: odd
      when:
      - load >= limit + 3 # level with its key
      - not fuel == Diesel
      error: depot.yard.Busy
    - {name: band, when: {load: {lte: 9, gte: 5}, fuel: Battery}, error: depot.yard.Busy}
    - name: plate
      when:
        none:
          - {plate: {starts_with: V}}
          - plate: {trimmed: {equals_ignore_case: spare}}
      error: depot.yard.Closed
    - name: axles
      when:
        not:
          all: [not axles.count == 0, {forall: {in: axles, as: axle, that: 'axle <= 9000'}}]
      error: depot.yard.Closed
    - name: late
      when:
        any:
          - until <= at + 2h
          - window: {at: at, days: [sat], from: "09:00", to: "24:00", offset: Z}
          - compare: {left: {utf8_bytes: plate}, op: gte, right: 12}
      error: depot.yard.Closed
    - {name: no-bay, when_related: {via: input.bay_id, exists: false}, error: depot.yard.Closed}
    - name: narrow
      when_related:
        via: input.bay_id
        predicate: >-
          width < 3
      error: depot.yard.Busy
    - name: full
      when_related:
        entity: depot.yard.Van
        where: [fuel == input.fuel, state != Sold]
        count: {gte: 5}
      error: depot.yard.Busy
    - name: added
      creates: depot.yard.Van
      instance: van_id
      sets:
        plate: input.plate
        fuel: input.fuel
        load: input.load
        trips: "0"
        driver: {cleared: true}
      emits: [depot.yard.Added]
      payload:
        depot.yard.Added: {van_id: {generated: true}}
  - name: depot.yard.Send
    input:
      - {name: van_id, type: depot.yard.VanId}
      - {name: driver, type: Optional<String>}
      - {name: origin, type: String}
      - {name: km, type: Integer}
    outcomes:
      - {name: no-driver, when: missing(driver), error: depot.yard.Closed}
      - {name: worn, when_subject: {predicate: trips >= 40}, error: depot.yard.Busy}
      - {name: away, wrong_state: true, error: depot.yard.Busy}
      - {name: flat, when_subject: {field: fuel, equals: Battery}, error: depot.yard.Closed}
      - sets:
          load: input.km
        name: sent
        moves: depot.yard.Van.leave
        instance: van_id
        affects:
          - entity: depot.yard.Bay
            where: {all: [covered == true, width > 2]}
            sets: {visitor: input.origin, covered: false}
        emits:
          - depot.yard.Left
          - depot.yard.Noted
        payload:
          depot.yard.Left:
            van_id: input.van_id
            driver: input.driver
            origin: {subject: plate}
            km: input.km
  - name: depot.yard.Park
    input: [{name: van_id, type: depot.yard.VanId}, {name: load, type: Integer}, {name: origin, type: String}]
    outcomes:
      - name: parked
        moves: depot.yard.Van.park
        instance: van_id
        sets:
          load: input.load # what it brought back
          trips: {increment: 1}
          driver: {cleared: true}
          last: {origin: input.origin, km: 0}
        emits: [depot.yard.Moved]
        payload: {depot.yard.Moved: {van_id: input.van_id}}
      - {name: not-away, wrong_state: true, error: depot.yard.Busy}
  - name: depot.yard.Break
    input: [{name: van_id, type: depot.yard.VanId}]
    outcomes:
      - {name: broken, moves: depot.yard.Van.break, instance: van_id, emits: [depot.yard.Noted]}
  - name: depot.yard.Sell
    input: [{name: van_id, type: depot.yard.VanId}]
    response: [{name: price, type: Integer}, {name: tax, type: Integer}]
    outcomes:
      - name: sold
        moves: depot.yard.Van.sell
        instance: van_id
        returns: true
        emits: [depot.yard.Quoted]
        payload: {depot.yard.Quoted: {price: {response: price}}}
  - name: depot.yard.Sweep
    input: [{name: most, type: Integer}]
    outcomes:
      - {name: swept, deletes: depot.yard.Van, instances: {where: trips > input.most}}
  - name: depot.yard.Tell
    input: [{name: who, type: String}, {name: what, type: String}]
    outcomes:
      - {name: engaged, external: the line is busy, error: depot.yard.Busy}
      - {name: told, accepts: nothing}
outcome_groups:
  - name: offline
    commands: [depot.yard.Tell, depot.yard.Build]
    outcomes: [{name: offline, external: the network is down, error: depot.yard.Closed}]
  - name: shut
    actor: depot.yard.Mechanic
    outcomes:
      - name: shut
        external: the workshop is shut
        error: depot.yard.Closed
  - name: strike
    commands: [depot.yard.Tell]
    outcomes: [{name: strike, external: nobody works, error: depot.yard.Closed}]
views:
  - name: depot.yard.Vans
    source: depot.yard.Van
    params: [{name: least, type: Integer}]
    filter: {all: [load >= param.least, state != Sold, {plate: {contains: V}}]}
    order_by: [load desc, plate]
    fields: [{name: plate, type: String}, {name: load, type: Integer}]
components:
  - component: yard
    owns: {domains: [depot.yard]}
    accepts: {commands: [depot.yard.Add, depot.yard.Send, depot.yard.Park, depot.yard.Break]}
    publishes: {events: [depot.yard.Added, depot.yard.Moved, depot.yard.Left]}
    reached_by: network
bindings:
  - id: tell-far
    when: {event: depot.yard.Left, where: event.km > 100}
    invoke: {command: depot.yard.Tell}
    mapping: {who: event.driver, what: far}
    delivery: at_least_once
    on_failure:
      retry: {attempts: 3, final: [depot.yard.Closed]}
  - id: tell-left
    when: {event: depot.yard.Left}
    invoke: {command: depot.yard.Tell}
    mapping: {who: event.driver, what: left}
    delivery: at_most_once
    on_failure:
      drop: [depot.yard.Busy]
      escalate:
        emits: depot.yard.Noted
        except: [depot.yard.Busy]
