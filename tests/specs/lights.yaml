# Street lights: each construct that no scenario can drive, beside rules that are still audited.
format: ess/37
system: lights
domain: lights.grid
types: [{name: lights.grid.LampId, kind: newtype, of: Uuid}]
entities:
  - name: lights.grid.Lamp
    identity: {name: lamp_id, type: lights.grid.LampId}
    fields: [{name: due_at, type: Timestamp}]
    lifecycle:
      initial: Dark
      states: [Dark, Lit, Broken]
      terminal: [Broken]
      transitions: [{name: light, from: [Dark], to: Lit}, {name: fail, from: [Dark, Lit], to: Broken}]
errors: [{name: lights.grid.Conflict}, {name: lights.grid.Daytime}]
events:
  - {name: lights.grid.Fitted, fields: [{name: lamp_id, type: lights.grid.LampId}]}
  - {name: lights.grid.Changed, fields: [{name: lamp_id, type: lights.grid.LampId}]}
  - {name: lights.grid.Metered, fields: [{name: watts, type: Integer}]}
actors:
  - {name: lights.grid.Fitter, may: [lights.grid.Fit, lights.grid.Light, lights.grid.Meter]}
  - {name: lights.grid.Sensor, system: true, may: [lights.grid.Sense, lights.grid.Sweep]}
commands:
  - name: lights.grid.Fit
    input: [{name: due_at, type: Timestamp}]
    response: [{name: key, type: String}]
    outcomes:
      - name: fitted
        creates: lights.grid.Lamp
        instance: lamp_id
        sets: {due_at: input.due_at}
        returns: true
        one_time_response: [key]
        emits: [lights.grid.Fitted]
        payload: {lights.grid.Fitted: {lamp_id: {generated: true}}}
  - name: lights.grid.Light
    input: [{name: lamp_id, type: lights.grid.LampId}]
    outcomes:
      - name: daytime
        when: {window: {at: now, days: [mon, tue, wed, thu, fri, sat, sun], from: "07:00", to: "19:00", offset: Z}}
        error: lights.grid.Daytime
      - {name: not-dark, wrong_state: true, error: lights.grid.Conflict}
      - name: lit
        moves: lights.grid.Lamp.light
        instance: lamp_id
        emits: [lights.grid.Changed]
        payload: {lights.grid.Changed: {lamp_id: input.lamp_id}}
  - name: lights.grid.Sense
    input: [{name: lamp_id, type: lights.grid.LampId}, {name: volts, type: Integer}]
    outcomes:
      - {name: healthy, when: volts >= 200, error: lights.grid.Conflict}
      - name: failed
        moves: lights.grid.Lamp.fail
        instance: lamp_id
        emits: [lights.grid.Changed]
        payload: {lights.grid.Changed: {lamp_id: input.lamp_id}}
  - name: lights.grid.Sweep
    outcomes: [{name: swept, emits: [lights.grid.Metered], payload: {lights.grid.Metered: {watts: 0}}}]
  - name: lights.grid.Meter
    input: [{name: watts, type: Integer}]
    outcomes:
      - {name: negative, when: watts < 0, error: lights.grid.Conflict}
      - {name: metered, emits: [lights.grid.Metered], payload: {lights.grid.Metered: {watts: input.watts}}}
views:
  - name: lights.grid.Overdue
    source: lights.grid.Lamp
    filter: due_at < now
    fields: [{name: lamp_id, type: lights.grid.LampId}, {name: state, type: lights.grid.Lamp.State}]
components:
  - {name: grid, owns: {domains: [lights.grid]}}
bindings:
  - name: meter-hourly
    when:
      periodic:
        every: PT3600S
        anchor: host_activation
        first: after_period
        cadence: fixed_rate
        overlap: serial_per_instance
        missed: one_pending_drop_excess
        lifetime: host_instance
        cancellation: stop_acknowledged
        host: {owner: grid, authority: meter, eligibility: host_boolean, context_fields: [],
               read_fields: [{name: watts, type: Integer}]}
    invoke: {command: lights.grid.Meter}
    mapping: {watts: host_read.watts}
    delivery: at_most_once
    on_failure: drop
