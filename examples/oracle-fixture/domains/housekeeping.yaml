domain: oracle.housekeeping
summary: Work on the rooms.

types:
  - name: oracle.housekeeping.Task
    kind: enum
    variants: [Prepare, Welcome, Clean, Release]

errors:
  - name: oracle.housekeeping.NobodyFree

events:
  - name: oracle.housekeeping.TaskScheduled
    fields: &task
      - {name: room, type: String}
      - {name: guest, type: String}
      - {name: task, type: oracle.housekeeping.Task}

  # An escalation copies the inputs of the same names from the command that was refused.
  - name: oracle.housekeeping.TaskEscalated
    fields: *task

commands:
  - name: oracle.housekeeping.RequestTask
    input: *task
    outcomes:
      # A scenario forces this branch to see each binding's failure policy at work.
      - name: nobody-free
        external: the rota has no free slot
        error: oracle.housekeeping.NobodyFree

      - name: scheduled
        emits: [oracle.housekeeping.TaskScheduled]
        payload:
          oracle.housekeeping.TaskScheduled: {room: input.room, guest: input.guest, task: input.task}
