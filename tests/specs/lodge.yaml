# A mountain lodge: crowded row sets, references that must or must not meet, and rows a binding moves.
format: ess/37
system: lodge
domain: lodge.desk
types:
  - {name: lodge.desk.HutId, kind: newtype, of: Uuid}
  - {name: lodge.desk.GuideId, kind: newtype, of: Uuid}
  - {name: lodge.desk.Name, kind: newtype, of: String}
entities:
  - name: lodge.desk.Hut
    identity: {name: hut_id, type: lodge.desk.HutId}
    lifecycle: {initial: Cold, states: [Cold, Warm, Shut], terminal: [Shut],
                transitions: [{name: heat, from: [Cold], to: Warm}, {name: shut, from: [Warm], to: Shut}]}
  - name: lodge.desk.Guide
    identity: {name: guide_id, type: lodge.desk.GuideId}
    fields: [{name: hut_id, type: lodge.desk.HutId}, {name: mentor, type: lodge.desk.GuideId}, {name: ill, type: Boolean}]
    relations:
      - {name: hut, kind: references, target: lodge.desk.Hut, cardinality: one, via: hut_id}
      - {name: taught_by, kind: references, target: lodge.desk.Guide, cardinality: one, via: mentor}
    lifecycle: {initial: Hired, states: [Hired], terminal: [Hired]}
  - name: lodge.desk.Guest
    identity: {name: name, type: lodge.desk.Name}
    lifecycle: {initial: In, states: [In], terminal: [In]}
errors: [{name: lodge.desk.NoHut}, {name: lodge.desk.NoGuide}, {name: lodge.desk.Refused}]
events:
  - {name: lodge.desk.Built, fields: [{name: hut_id, type: lodge.desk.HutId}, {name: high, type: Boolean}]}
  - {name: lodge.desk.Changed, fields: [{name: hut_id, type: lodge.desk.HutId}]}
  - {name: lodge.desk.Hired, fields: [{name: guide_id, type: lodge.desk.GuideId}]}
  - {name: lodge.desk.Recovered, fields: [{name: mentor_hut, type: lodge.desk.HutId}]}
  - {name: lodge.desk.Arrived, fields: [{name: name, type: lodge.desk.Name}]}
  - {name: lodge.desk.Booked}
commands:
  - name: lodge.desk.Build
    input: [{name: high, type: Boolean}]
    outcomes:
      - name: built
        creates: lodge.desk.Hut
        instance: hut_id
        emits: [lodge.desk.Built]
        payload: {lodge.desk.Built: {hut_id: {generated: true}, high: input.high}}
  - name: lodge.desk.Heat
    input: [{name: hut_id, type: lodge.desk.HutId}]
    outcomes:
      - {name: not-cold, wrong_state: true, error: lodge.desk.Refused}
      - {name: no-wood, external: the wood is wet, error: lodge.desk.Refused}
      - {name: heated, moves: lodge.desk.Hut.heat, instance: hut_id,
         emits: [lodge.desk.Changed], payload: {lodge.desk.Changed: {hut_id: input.hut_id}}}
  - name: lodge.desk.Shut
    input: [{name: hut_id, type: lodge.desk.HutId}]
    outcomes:
      - {name: not-warm, wrong_state: true, error: lodge.desk.Refused}
      - {name: shut, moves: lodge.desk.Hut.shut, instance: hut_id,
         emits: [lodge.desk.Changed], payload: {lodge.desk.Changed: {hut_id: input.hut_id}}}
  - name: lodge.desk.Hire
    input: [{name: hut_id, type: lodge.desk.HutId}, {name: mentor, type: lodge.desk.GuideId}, {name: ill, type: Boolean}]
    outcomes:
      - {name: no-hut, when_related: {via: input.hut_id, exists: false}, error: lodge.desk.NoHut}
      - name: hired
        creates: lodge.desk.Guide
        instance: guide_id
        sets: {hut_id: input.hut_id, mentor: input.mentor, ill: input.ill}
        emits: [lodge.desk.Hired]
        payload: {lodge.desk.Hired: {guide_id: {generated: true}}}
  - name: lodge.desk.Recover
    input: [{name: guide_id, type: lodge.desk.GuideId}]
    outcomes:
      - {name: no-mentor, when_related: {via: mentor, exists: false}, error: lodge.desk.NoGuide}
      - name: recovered
        updates: lodge.desk.Guide
        instance: guide_id
        sets: {ill: false}
        emits: [lodge.desk.Recovered]
        payload: {lodge.desk.Recovered: {mentor_hut: {related: {via: mentor, field: hut_id}}}}
  - name: lodge.desk.Book
    input: [{name: hut_id, type: lodge.desk.HutId}, {name: guide_id, type: lodge.desk.GuideId}]
    outcomes:
      - {name: no-hut, when_related: {via: input.hut_id, exists: false}, error: lodge.desk.NoHut}
      - {name: no-guide, when_related: {via: input.guide_id, exists: false}, error: lodge.desk.NoGuide}
      - name: unavailable
        when_related: {via: input.guide_id, predicate: {any: [hut_id != input.hut_id, ill == true]}}
        error: lodge.desk.Refused
      - {name: booked, emits: [lodge.desk.Booked]}
  - name: lodge.desk.Arrive
    input: [{name: name, type: lodge.desk.Name}]
    outcomes:
      - name: full
        when_related: {entity: lodge.desk.Guest, where: state == In, count: {gte: 200}}
        error: lodge.desk.Refused
      - {name: arrived, creates: lodge.desk.Guest, instance: name,
         emits: [lodge.desk.Arrived], payload: {lodge.desk.Arrived: {name: input.name}}}
views:
  - name: lodge.desk.Huts
    source: lodge.desk.Hut
    fields: [{name: hut_id, type: lodge.desk.HutId}, {name: state, type: lodge.desk.Hut.State}]
  - name: lodge.desk.Guides
    source: lodge.desk.Guide
    consistency: read_your_writes
    params: [{name: ill, type: Optional<Boolean>}]
    filter: {any: [not defined(param.ill), ill == param.ill]}
    fields: [{name: guide_id, type: lodge.desk.GuideId}, {name: hut_id, type: lodge.desk.HutId}, {name: ill, type: Boolean}]
bindings:
  - name: heat-high-huts
    when: {event: lodge.desk.Built, where: event.high == true}
    invoke: {command: lodge.desk.Heat}
    mapping: {hut_id: event.hut_id}
    delivery: at_least_once
    on_failure: drop
