domain: shop.sales
types:
  - {name: shop.sales.OrderId, kind: newtype, of: Uuid}
  - {name: shop.sales.Address, kind: struct, fields: [{name: city, type: String}, {name: abroad, type: Boolean}]}
  - {name: shop.sales.Line, kind: struct, fields: [{name: sku, type: String}, {name: fragile, type: Boolean}]}
entities:
  - name: shop.sales.Order
    identity: {name: order_id, type: shop.sales.OrderId}
    fields: [{name: total, type: Integer}]
    lifecycle:
      initial: Placed
      states: [Placed, Paid, Sent]
      terminal: [Sent]
      transitions: [{name: pay, from: [Placed], to: Paid}, {name: send, from: [Paid], to: Sent}]
errors: [{name: shop.sales.Conflict}, {name: shop.sales.Locked}]
events:
  - {name: shop.sales.Alerted, fields: [{name: note, type: String}]}
  - {name: shop.sales.Placed, fields: [{name: order_id, type: shop.sales.OrderId}]}
  - {name: shop.sales.Changed, fields: [{name: order_id, type: shop.sales.OrderId}]}
  - name: shop.sales.Paid
    fields:
      - {name: order_id, type: shop.sales.OrderId}
      - {name: total, type: Integer}
      - {name: address, type: shop.sales.Address}
      - {name: lines, type: List<shop.sales.Line>}
commands:
  - name: shop.sales.Place
    input: [{name: total, type: Integer}]
    outcomes:
      - name: placed
        creates: shop.sales.Order
        instance: order_id
        sets: {total: input.total}
        emits: [shop.sales.Placed]
        payload: {shop.sales.Placed: {order_id: {generated: true}}}
  - name: shop.sales.Pay
    input:
      - {name: order_id, type: shop.sales.OrderId}
      - {name: address, type: shop.sales.Address}
      - {name: lines, type: List<shop.sales.Line>}
    outcomes:
      - {name: not-placed, wrong_state: true, error: shop.sales.Conflict}
      - name: paid
        moves: shop.sales.Order.pay
        instance: order_id
        emits: [shop.sales.Paid]
        payload:
          shop.sales.Paid: {order_id: input.order_id, total: {subject: total}, address: input.address, lines: input.lines}
  - name: shop.sales.MarkSent
    input: [{name: order_id, type: shop.sales.OrderId}]
    outcomes:
      - {name: not-paid, wrong_state: true, error: shop.sales.Conflict}
      - {name: locked, external: another writer holds the order, error: shop.sales.Locked}
      - name: marked
        moves: shop.sales.Order.send
        instance: order_id
        emits: [shop.sales.Changed]
        payload: {shop.sales.Changed: {order_id: input.order_id}}
  - name: shop.sales.Alert
    input: [{name: order_id, type: shop.sales.OrderId}, {name: note, type: String}]
    outcomes:
      - {name: alerted, emits: [shop.sales.Alerted], payload: {shop.sales.Alerted: {note: input.note}}}
