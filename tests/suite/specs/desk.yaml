format: ess/27
system: a
version: v1
domain: a.d
types:
  - {name: a.d.LoanId, kind: newtype, of: Uuid}
  - {name: a.d.Kind, kind: enum, variants: [Book, Film]}
  - {name: a.d.Code, kind: newtype, of: String, prefix: C-}
  - {name: a.d.Place, kind: struct, fields: [{name: shelf, type: Integer}]}
entities:
  - name: a.d.Loan
    identity: {name: loan_id, type: a.d.LoanId}
    fields: [{name: days, type: Integer}]
    invariants: [days >= 0]
    lifecycle:
      initial: Open
      states: [Open, Lapsed]
      terminal: [Lapsed]
      transitions: [{name: lapse, from: [Open], to: Lapsed}]
actors:
  - {name: a.d.Clerk, may: [a.d.Lend], attributes: [{name: desk, type: Integer}]}
  - {name: a.d.Guest, may: []}
  - {name: a.d.Timer, may: [a.d.Lapse], system: true}
errors:
  - {name: a.d.TooLong, fields: [{name: days, type: Integer}]}
  - {name: a.d.Closed}
events:
  - name: a.d.Lent
    fields: [{name: loan_id, type: a.d.LoanId}, {name: place, type: Optional<a.d.Place>}]
  - {name: a.d.Lapsed, fields: [{name: loan_id, type: a.d.LoanId}]}
commands:
  - name: a.d.Lend
    input:
      - {name: days, type: Integer}
      - {name: kind, type: Optional<a.d.Kind>}
      - {name: code, type: Optional<a.d.Code>}
      - {name: place, type: Optional<a.d.Place>}
      - {name: renews, type: Optional<List<a.d.LoanId>>}
    outcomes:
      - name: too-long
        when: days > 28
        error: a.d.TooLong
        payload: {a.d.TooLong: {days: input.days}}
      - {name: closed, external: the desk is closed, error: a.d.Closed}
      - name: lent
        creates: a.d.Loan
        instance: loan_id
        sets: {days: input.days}
        emits: [a.d.Lent]
        payload: {a.d.Lent: {loan_id: {generated: true}, place: input.place}}
  - name: a.d.Lapse
    input: [{name: loan_id, type: a.d.LoanId}]
    outcomes:
      - name: lapsed
        moves: a.d.Loan.lapse
        instance: loan_id
        emits: [a.d.Lapsed]
        payload: {a.d.Lapsed: {loan_id: input.loan_id}}
      - {name: not-open, wrong_state: true, error: a.d.Closed}
views:
  - name: a.d.Loans
    source: a.d.Loan
    consistency: read_your_writes
    fields: [{name: loan_id, type: a.d.LoanId}, {name: days, type: Integer}]
    order_by: [days desc]
  - name: a.d.States
    source: a.d.Loan
    consistency: eventual
    fields: [{name: state, type: a.d.Loan.State}]
