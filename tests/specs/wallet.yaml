# Prepaid cards: computed values, upserts, a changing identity, the clock, and views that compute.
format: ess/37
system: wallet
domain: wallet.cards
types:
  - {name: wallet.cards.Handle, kind: newtype, of: String, alphabet: abcdefghijklmnopqrstuvwxyz}
  - {name: wallet.cards.Cents, kind: newtype, of: Integer, invariants: [value >= 0]}
  - name: wallet.cards.Tier
    kind: enum
    ordered: true
    attributes: [{name: points, type: Integer}]
    variants: [{name: Plain, attributes: {points: 1}}, {name: Gold, attributes: {points: 3}}]
conversions:
  - {from: wallet.cards.Cents, to: Integer, because: a balance is a count of cents}
entities:
  - name: wallet.cards.Card
    identity: {name: handle, type: wallet.cards.Handle}
    fields:
      - {name: tier, type: wallet.cards.Tier}
      - {name: balance, type: Integer}
      - {name: rate, type: Optional<Decimal>}
      - {name: expires_at, type: Timestamp}
      - {name: shops, type: List<String>}
      - {name: pin_hash, type: String}
    lifecycle: {initial: Active, states: [Active], terminal: [Active]}
errors:
  - {name: wallet.cards.NotFound}
  - {name: wallet.cards.Taken}
  - {name: wallet.cards.Declined}
  - {name: wallet.cards.Short, fields: [{name: by, type: Integer}]}
events:
  - {name: wallet.cards.Issued, fields: [{name: handle, type: wallet.cards.Handle}]}
  - {name: wallet.cards.Changed, fields: [{name: handle, type: wallet.cards.Handle}]}
  - {name: wallet.cards.Charged, fields: [{name: left, type: Integer}, {name: tax, type: Optional<Decimal>}]}
commands:
  - name: wallet.cards.Put
    input:
      - {name: handle, type: wallet.cards.Handle}
      - {name: tier, type: wallet.cards.Tier}
      - {name: deposit, type: wallet.cards.Cents}
      - {name: rate, type: Optional<Decimal>}
      - {name: pin, type: String}
      - {name: valid_from, type: Timestamp}
    outcomes:
      - name: issued
        unknown_instance: true
        creates: wallet.cards.Card
        instance: handle
        sets:
          tier: input.tier
          balance: input.deposit
          rate: input.rate
          expires_at: {expr: input.valid_from + 720h}
          shops: []
          pin_hash: {expr: base64url(sha256(input.pin))}
        emits: [wallet.cards.Issued]
        payload: {wallet.cards.Issued: {handle: input.handle}}
      - name: topped-up
        updates: wallet.cards.Card
        instance: handle
        sets: {tier: input.tier, balance: {expr: subject.balance + input.deposit}}
        emits: [wallet.cards.Changed]
        payload: {wallet.cards.Changed: {handle: input.handle}}
  - name: wallet.cards.Charge
    input:
      - {name: handle, type: wallet.cards.Handle}
      - {name: amount, type: Integer}
      - {name: shop, type: String}
      - {name: at, type: Timestamp}
    outcomes:
      - {name: nothing, when: amount <= 0, error: wallet.cards.Declined}
      - name: night
        when: {not: {window: {at: at, days: [mon, tue, wed, thu, fri], from: "08:00", to: "20:00", offset: "+01:00"}}}
        error: wallet.cards.Taken
      - {name: no-card, unknown_instance: true, error: wallet.cards.NotFound}
      - {name: usurious, when_subject: {predicate: [defined(rate), rate > 99.5]}, error: wallet.cards.NotFound}
      - {name: expired, when_subject: {predicate: expires_at < now}, error: wallet.cards.Declined}
      - name: short
        when_subject: {predicate: balance < input.amount}
        error: wallet.cards.Short
        payload: {wallet.cards.Short: {by: {expr: input.amount - subject.balance}}}
      - {name: worn, when_subject: {predicate: shops.count >= 3}, error: wallet.cards.Taken}
      - name: charged
        updates: wallet.cards.Card
        instance: handle
        sets: {balance: {payload: wallet.cards.Charged.left}, shops: {append: input.shop}}
        emits: [wallet.cards.Charged]
        payload:
          wallet.cards.Charged:
            left: {expr: subject.balance - input.amount}
            tax: {expr: "round(input.amount * subject.rate, 2, half_even)"}
  - name: wallet.cards.SetPin
    input: [{name: handle, type: wallet.cards.Handle}, {name: pin, type: String}, {name: old, type: String}]
    outcomes:
      - {name: no-card, unknown_instance: true, error: wallet.cards.NotFound}
      - name: wrong-pin
        when_subject: {predicate: pin_hash != base64url(sha256(input.old))}
        error: wallet.cards.Declined
      - name: set
        updates: wallet.cards.Card
        instance: handle
        sets: {pin_hash: {expr: base64url(sha256(input.pin))}}
        emits: [wallet.cards.Changed]
        payload: {wallet.cards.Changed: {handle: input.handle}}
  - name: wallet.cards.Rename
    input: [{name: handle, type: wallet.cards.Handle}, {name: to, type: wallet.cards.Handle}]
    outcomes:
      - {name: no-card, unknown_instance: true, error: wallet.cards.NotFound}
      - name: taken
        when_related: {entity: wallet.cards.Card, where: handle == input.to, exists: true}
        error: wallet.cards.Taken
      - name: renamed
        updates: wallet.cards.Card
        instance: handle
        sets: {handle: input.to}
        emits: [wallet.cards.Changed]
        payload: {wallet.cards.Changed: {handle: input.to}}
views:
  - name: wallet.cards.Cards
    source: wallet.cards.Card
    consistency: read_your_writes
    params: [{name: page, type: Integer}, {name: size, type: Integer}]
    paging: {page: page, size: size, first_page: 1, total: true}
    order_by: [points desc, expires_at, handle]
    fields:
      - {name: handle, type: wallet.cards.Handle}
      - {name: points, type: Integer, expr: balance * tier.points}
      - {name: expires_at, type: Timestamp}
      - {name: shops, type: List<String>}
      - {name: pin_hash, type: String}
  - name: wallet.cards.Balance
    source: wallet.cards.Card
    consistency: read_your_writes
    params: [{name: handle, type: wallet.cards.Handle}]
    filter: handle == param.handle
    absent: {row: {balance: 0}}
    fields: [{name: handle, type: wallet.cards.Handle}, {name: balance, type: Integer}]
  - name: wallet.cards.Expiring
    source: wallet.cards.Card
    filter: [expires_at > now, expires_at <= now + 48h]
    fields: [{name: handle, type: wallet.cards.Handle}]
  - name: wallet.cards.Tiers
    source: wallet.cards.Card
    params: [{name: least, type: Integer}]
    filter: balance >= param.least
    group_by: [tier]
    fields:
      - {name: tier, type: wallet.cards.Tier}
      - {name: cards, type: Integer, aggregate: {count: {}}}
      - {name: rich, type: Integer, aggregate: {count: {}, where: balance > 1000}}
      - {name: total, type: Integer, aggregate: {sum: balance}}
      - {name: dates, type: Integer, aggregate: {count_distinct: expires_at}}
      - {name: rate, type: Optional<Decimal>, aggregate: {avg: rate, skip_absent: true}}
  - name: wallet.cards.Best
    source: wallet.cards.Card
    fields: [{name: tier, type: Optional<wallet.cards.Tier>, aggregate: {max: tier}}]
