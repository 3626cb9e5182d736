# The stored files' digests and stamps cover this specification: do not edit it.
format: ess/23
system: desk
version: v1
domain: desk.loan
types:
  - {name: desk.loan.LoanId, kind: newtype, of: Uuid}
entities:
  - name: desk.loan.Loan
    identity: {name: loan_id, type: desk.loan.LoanId}
    fields: [{name: days, type: Integer}]
    lifecycle: {initial: Open, states: [Open], terminal: [Open]}
errors:
  - {name: desk.loan.Closed}
  - {name: desk.loan.TooLong}
events:
  - {name: desk.loan.Lent, fields: [{name: loan_id, type: desk.loan.LoanId}]}
commands:
  - name: desk.loan.Lend
    input: [{name: days, type: Integer}]
    outcomes:
      - {name: too-long, when: days > 28, error: desk.loan.TooLong}
      - name: lent
        creates: desk.loan.Loan
        instance: loan_id
        sets: {days: input.days}
        emits: [desk.loan.Lent]
        payload: {desk.loan.Lent: {loan_id: {generated: true}}}
