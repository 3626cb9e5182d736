type: ess-scenario/1
domain: desk.loan
scenario: guard-boundary-desk-loan-lend-too-long-0-42c2
summary: Fails on the mutant guard-boundary/desk.loan.Lend/too-long/0

timeline:
  - at: "2026-01-05T09:00:00Z"
    command: desk.loan.Lend
    input: {days: 28}
    outcome: lent
