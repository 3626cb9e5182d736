# Text that a report could mistake for its own syntax: </script><!-- <img src=x onerror=alert(1)>
format: ess/23
system: awkward
version: v1
domain: awkward.desk

entities:
  - name: awkward.desk.Ticket
    identity: {name: ticket_id, type: Uuid}
    fields:
      - {name: note, type: String}
    lifecycle:
      initial: Open
      states: [Open, Closed]
      terminal: [Closed]
      transitions:
        - {name: close, from: [Open], to: Closed}

errors:
  - name: awkward.desk.Refused
  - name: awkward.desk.WrongState

events:
  - {name: awkward.desk.Opened, fields: [{name: ticket_id, type: Uuid}]}
  - {name: awkward.desk.Closed, fields: [{name: ticket_id, type: Uuid}]}

commands:
  - name: awkward.desk.Open
    input:
      - {name: note, type: String}
    outcomes:
      - name: refused
        when: {note: {eq: "</script><i>'\" a|b ]]> \n::error::x %0A \e[31m é漢😀 &amp; *z* [l](u)"}}
        error: awkward.desk.Refused
      - name: opened
        creates: awkward.desk.Ticket
        instance: ticket_id
        sets: {note: input.note}
        emits: [awkward.desk.Opened]
        payload:
          awkward.desk.Opened: {ticket_id: {generated: true}}

  - name: awkward.desk.Close
    input:
      - {name: ticket_id, type: Uuid}
    outcomes:
      - {name: wrong-state, wrong_state: true, error: awkward.desk.WrongState}
      - name: closed
        moves: awkward.desk.Ticket.close
        instance: ticket_id
        sets: {note: "</script><i>'\" a|b ]]> \n::error::x %0A \e[31m é漢😀 &amp; *z* [l](u)"}
        emits: [awkward.desk.Closed]
        payload:
          awkward.desk.Closed: {ticket_id: input.ticket_id}
