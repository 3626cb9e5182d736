domain: shop.post
types:
  - {name: shop.post.ParcelId, kind: newtype, of: String}
  - {name: shop.post.Reference, kind: newtype, of: Uuid}
entities:
  - name: shop.post.Parcel
    identity: {name: parcel_id, type: shop.post.ParcelId}
    fields:
      - {name: order_id, type: shop.sales.OrderId}
      - {name: reference, type: shop.post.Reference}
      - {name: place, type: String}
      - {name: on_top, type: Optional<String>}
    relations: [{name: order, kind: references, target: shop.sales.Order, cardinality: one, via: order_id}]
    lifecycle: {initial: Packed, states: [Packed, Sent], terminal: [Sent],
                transitions: [{name: send, from: [Packed], to: Sent}]}
errors: [{name: shop.post.Refused}, {name: shop.post.Jammed}]
events:
  - {name: shop.post.Packed, fields: [{name: parcel_id, type: shop.post.ParcelId}, {name: carrier, type: String}]}
  - {name: shop.post.Sent, fields: [{name: order_id, type: shop.sales.OrderId}]}
  - {name: shop.post.Stuck, fields: [{name: order_id, type: shop.sales.OrderId}]}
  - {name: shop.post.Scanned, fields: [{name: hops, type: Integer}, {name: clerk, type: String}]}
  - {name: shop.post.Tracked, fields: [{name: place, type: String}]}
commands:
  - name: shop.post.Pack
    input:
      - {name: order_id, type: shop.sales.OrderId}
      - {name: reference, type: shop.post.Reference}
      - {name: city, type: String}
      - {name: carrier, type: String}
      - {name: on_top, type: Optional<String>}
    outcomes:
      - {name: no-city, when: city.count == 0, error: shop.post.Refused}
      - {name: no-order, when_related: {via: input.order_id, exists: false}, error: shop.post.Refused}
      - {name: too-dear, when_related: {via: input.order_id, predicate: total > 9000}, error: shop.post.Refused}
      - {name: printer-jam, external: the label printer jams, error: shop.post.Jammed}
      - name: packed
        creates: shop.post.Parcel
        instance: parcel_id
        sets: {order_id: input.order_id, reference: input.reference, place: input.city, on_top: input.on_top}
        emits: [shop.post.Packed]
        payload: {shop.post.Packed: {parcel_id: {generated: true}, carrier: input.carrier}}
  - name: shop.post.Send
    input: [{name: parcel_id, type: shop.post.ParcelId}]
    outcomes:
      - {name: not-packed, wrong_state: true, error: shop.post.Refused}
      - name: sent
        moves: shop.post.Parcel.send
        instance: parcel_id
        emits: [shop.post.Sent]
        payload: {shop.post.Sent: {order_id: {subject: order_id}}}
  - name: shop.post.Track
    input: [{name: parcel_id, type: shop.post.ParcelId}, {name: place, type: String}]
    outcomes:
      - {name: no-parcel, unknown_instance: true, error: shop.post.Refused}
      - {name: offline, external: the tracking store is down, error: shop.post.Jammed}
      - name: tracked
        updates: shop.post.Parcel
        instance: parcel_id
        sets: {place: input.place}
        emits: [shop.post.Tracked]
        payload: {shop.post.Tracked: {place: input.place}}
views:
  - name: shop.post.Parcels
    source: shop.post.Parcel
    consistency: read_your_writes
    fields:
      - {name: parcel_id, type: shop.post.ParcelId}
      - {name: state, type: shop.post.Parcel.State}
      - {name: order_id, type: shop.sales.OrderId}
      - {name: reference, type: shop.post.Reference}
      - {name: place, type: String}
      - {name: on_top, type: Optional<String>}
