---
# A build queue: system actors, fixtures, preconditions, provided rows and the rarer branch kinds.
format: ess/37
system: jobs
domain: jobs.queue
summary: >
  Builds wait for a runner, which the deployment
  supplies — café included.
preconditions:
- {command: jobs.queue.SignIn, as: jobs.queue.Developer, input: {token: {fixture: api-token}}}
types:
- {name: jobs.queue.JobId, kind: newtype, of: Uuid}
- {name: jobs.queue.RunnerId, kind: newtype, of: String, prefix: r-}
- {name: jobs.queue.Lane, kind: enum, variants: [{name: Fast, summary: "Short \"smoke\" builds.\n"}, Slow]}
- {name: jobs.queue.Source, kind: union, tag: kind, variants: {Head: null, Tag: String}}
entities:
- name: jobs.queue.Runner
  provided: true
  identity: {name: runner_id, type: jobs.queue.RunnerId}
  fields: [{name: cores, type: Integer}]
  invariants: [cores >= 1]
  lifecycle:
    initial: Online
    states: [Online, Retired]
    terminal: [Retired]
    transitions: [{name: retire, from: [Online], to: Retired}]
- name: jobs.queue.Job
  identity: {name: job_id, type: jobs.queue.JobId}
  fields:
  - {name: runner_id, type: jobs.queue.RunnerId}
  - {name: lane, type: jobs.queue.Lane}
  - {name: source, type: jobs.queue.Source}
  - {name: tries, type: Integer}
  - {name: log, type: Optional<String>, presence: omitted_when_absent}
  lifecycle:
    initial: Queued
    states: [Queued, Running, Paused, Passed, Failed]
    terminal: [Passed]
    transitions:
    - {name: start, from: [Queued], to: Running}
    - {name: pause, from: [Running, Paused], to: Paused}
    - {name: resume, from: [Paused], to: Running}
    - {name: pass, from: [Running], to: Passed}
    - {name: fail, from: [Running], to: Failed}
    - {name: requeue, from: [Failed], to: Queued}
errors:
- {name: jobs.queue.Invalid}
- {name: jobs.queue.Unavailable}
- {name: jobs.queue.Conflict}
- {name: jobs.queue.NoRunner, fields: [{name: runner_id, type: jobs.queue.RunnerId}]}
events:
- {name: jobs.queue.SignedIn}
- {name: jobs.queue.Retired, fields: [{name: cores, type: Integer}]}
- {name: jobs.queue.Queued, fields: [{name: job_id, type: jobs.queue.JobId}]}
- {name: jobs.queue.Started, fields: [{name: job_id, type: jobs.queue.JobId}]}
- {name: jobs.queue.Paused, fields: [{name: job_id, type: jobs.queue.JobId}]}
- {name: jobs.queue.StillPaused, fields: [{name: job_id, type: jobs.queue.JobId}]}
- {name: jobs.queue.Finished, fields: [{name: tries, type: Integer}, {name: receipt, type: String}]}
actors:
- name: jobs.queue.Developer
  may: [jobs.queue.SignIn, jobs.queue.Submit, jobs.queue.Pause, jobs.queue.Resume, jobs.queue.Finish,
        jobs.queue.Retry, jobs.queue.Jobs]
- {name: jobs.queue.Operator, may: [jobs.queue.Retire]}
- {name: jobs.queue.Scheduler, system: true, may: [jobs.queue.Start]}
commands:
- name: jobs.queue.SignIn
  input: [{name: token, type: String}]
  fixture_inputs: {token: api-token}
  outcomes: [{name: signed-in, emits: [jobs.queue.SignedIn]}]
- name: jobs.queue.Retire
  input: [{name: runner_id, type: jobs.queue.RunnerId}]
  outcomes:
  - {name: already, wrong_state: true, refuses: false} # retiring twice is harmless
  - {name: needed, when_subject: {predicate: cores > 32}, error: jobs.queue.Conflict}
  - name: retired
    moves: jobs.queue.Runner.retire
    instance: runner_id
    emits: [jobs.queue.Retired]
    payload: {jobs.queue.Retired: {cores: {subject: cores}}}
- name: jobs.queue.Submit
  input:
  - {name: runner_id, type: jobs.queue.RunnerId}
  - {name: lane, type: Optional<jobs.queue.Lane>}
  - {name: source, type: jobs.queue.Source}
  - {name: branch, type: String}
  - {name: at_once, type: Boolean}
  outcomes:
  - {name: no-body, input_absent: true, error: jobs.queue.Invalid}
  - name: protected
    when: {branch: {trimmed: {in_ignore_case: [main, release]}}}
    error: jobs.queue.Invalid
  - name: no-runner
    when_related: {via: input.runner_id, exists: false}
    error: jobs.queue.NoRunner
    payload: {jobs.queue.NoRunner: {runner_id: input.runner_id}}
  - name: retired
    when_related: {via: input.runner_id, predicate: state == Retired}
    error: jobs.queue.Conflict
  - name: busy
    when: at_once == true
    external: >-
      every core of the runner
      is taken
    error: jobs.queue.Unavailable
  - name: running
    when: at_once == true
    creates: jobs.queue.Job
    into: Running
    instance: job_id
    sets: {runner_id: input.runner_id, lane: Fast, source: input.source, tries: 1}
    emits: [jobs.queue.Queued, jobs.queue.Started]
    payload:
      jobs.queue.Queued: {job_id: {generated: true}}
      jobs.queue.Started: {job_id: {generated: true}}
  - name: queued
    summary: The job waits until the
      scheduler starts it.
    creates: jobs.queue.Job
    instance: job_id
    sets: {runner_id: input.runner_id, lane: {input: lane, else: Slow}, source: input.source, tries: 0}
    emits: [jobs.queue.Queued]
    payload: {jobs.queue.Queued: {job_id: {generated: true}}}
- name: jobs.queue.Start
  await_within: PT5S
  input: [{name: job_id, type: jobs.queue.JobId}]
  outcomes:
  - name: started
    moves: jobs.queue.Job.start
    instance: job_id
    sets: {tries: {increment: 1}}
    emits: [jobs.queue.Started]
    payload: {jobs.queue.Started: {job_id: input.job_id}}
- name: jobs.queue.Pause
  input: [{name: job_id, type: jobs.queue.JobId}]
  outcomes:
  - name: paused
    when_state_changes: true
    moves: jobs.queue.Job.pause
    instance: job_id
    emits: [jobs.queue.Paused]
    payload: {jobs.queue.Paused: {job_id: input.job_id}}
  - name: still-paused
    when_state_changes: false
    moves: jobs.queue.Job.pause
    instance: job_id
    emits: [jobs.queue.StillPaused]
    payload: {jobs.queue.StillPaused: {job_id: input.job_id}}
  - {name: not-running, error: jobs.queue.Conflict}
- name: jobs.queue.Resume
  input: [{name: job_id, type: jobs.queue.JobId}]
  outcomes:
  - {name: not-paused, wrong_state: true, error: jobs.queue.Conflict}
  - name: evicted
    external: the slow lane gave its place away
    when_subject: {predicate: lane == Slow}
    error: jobs.queue.Unavailable
  - name: resumed
    moves: jobs.queue.Job.resume
    instance: job_id
    emits: [jobs.queue.Started]
    payload: {jobs.queue.Started: {job_id: input.job_id}}
- name: jobs.queue.Finish
  input: [{name: job_id, type: jobs.queue.JobId}, {name: log, type: String}]
  response: [{name: receipt, type: String}]
  outcomes:
  - {name: again, when_subject_state: Passed, replays: passed}
  - {name: not-running, wrong_state: true, error: jobs.queue.Conflict}
  - name: upload-failed
    external: the artifact store is down
    compensates: true
    moves: jobs.queue.Job.fail
    instance: job_id
    sets: {log: input.log}
    error: jobs.queue.Unavailable
  - name: passed
    moves: jobs.queue.Job.pass
    instance: job_id
    returns: true
    sets: {log: {cleared: true}}
    emits: [jobs.queue.Finished]
    payload: {jobs.queue.Finished: {tries: {subject: tries}, receipt: {response: receipt}}}
- name: jobs.queue.Retry
  input: [{name: job_id, type: jobs.queue.JobId}]
  outcomes:
  - {name: not-failed, wrong_state: true, error: jobs.queue.Conflict}
  - {name: exhausted, when_subject: {predicate: tries >= 3}, error: jobs.queue.Invalid}
  - name: requeued
    moves: jobs.queue.Job.requeue
    instance: job_id
    emits: [jobs.queue.Queued]
    payload: {jobs.queue.Queued: {job_id: input.job_id}}
views:
- name: jobs.queue.Jobs
  source: jobs.queue.Job
  consistency: read_your_writes
  fields:
  - {name: job_id, type: jobs.queue.JobId}
  - {name: state, type: jobs.queue.Job.State}
  - {name: runner_id, type: jobs.queue.RunnerId}
  - {name: lane, type: jobs.queue.Lane}
  - {name: source, type: jobs.queue.Source}
  - {name: tries, type: Integer}
  - {name: log, type: Optional<String>}
- name: jobs.queue.Runners
  source: jobs.queue.Runner
  filter: [state == Online, cores >= 2]
  fields: [{name: runner_id, type: jobs.queue.RunnerId}, {name: cores, type: Integer}]
components:
- name: queue
  reached_by: network
  owns: {domains: [jobs.queue]}
  accepts: {commands: [jobs.queue.Submit, jobs.queue.Retire, jobs.queue.Start]}
