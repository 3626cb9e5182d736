# Orders and their parcels: bindings of every kind, between two components.
format: ess/37
system: shop
domains: [shop.sales, shop.post]
conversions:
  - {from: shop.sales.OrderId, to: shop.post.Reference, because: a parcel quotes its order}
components:
  - name: sales
    reached_by: network
    owns: {domains: [shop.sales]}
    accepts: {commands: [shop.sales.Place, shop.sales.Pay, shop.sales.MarkSent, shop.sales.Alert]}
  - name: post
    reached_by: network
    owns: {domains: [shop.post]}
    accepts: {commands: [shop.post.Pack, shop.post.Send, shop.post.Track]}
bindings:
  - name: pack-when-paid
    when: {event: shop.sales.Paid, where: [event.total >= 100, event.address.abroad == false]}
    invoke: {command: shop.post.Pack}
    selection_inputs: [{name: lines, from: event.lines, as: List<shop.sales.Line>}]
    selections:
      - {name: fragile, first: {in: lines, where: item.fragile == true}}
      - {name: other, first: {in: lines, where: defined(item.sku), excluding: [fragile]}}
      - {name: top, first_present: [fragile, other]}
    mapping:
      order_id: event.order_id
      reference: event.order_id
      city: event.address.city
      carrier: courier
      on_top: {selection: top, path: [sku]}
    delivery: at_most_once
    on_failure:
      drop: [no-city]
      retry: {outcomes: [printer-jam], attempts: 3}
      escalate: {except: [no-city, printer-jam], emits: shop.post.Stuck}
  - name: mark-when-sent
    when: {event: shop.post.Sent}
    invoke: {command: shop.sales.MarkSent}
    mapping: {order_id: event.order_id}
    delivery: at_least_once
    on_failure: {retry: {attempts: 2, final: [not-paid]}}
  - name: alert-when-stuck
    when: {event: shop.post.Stuck}
    invoke: {command: shop.sales.Alert}
    mapping: {order_id: event.order_id, note: stuck}
    delivery: at_least_once
    on_failure: drop
  - name: track-scans
    when:
      event: shop.post.Scanned
      where: event.hops > 2
      context_authority: carrier
      context_fields: [{name: parcel_id, type: shop.post.ParcelId}, {name: depot, type: String}]
    invoke: {command: shop.post.Track}
    mapping: {parcel_id: context.parcel_id, place: context.depot}
    delivery: at_least_once
    on_failure: drop
