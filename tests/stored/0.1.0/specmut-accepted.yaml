# Why these mutants may live. `specmut accepted add` writes an entry and its stamp.
format: specmut-accepted/1
entries:
  sets-retarget/desk.loan.Lend/lent/days: {kind: beyond-reach, reason: only the ledger reads it, stamp: 'sha256:f97fb7fde03c5f153debd42709097244480fead44055ca2bd635a3c312513dc7'}
