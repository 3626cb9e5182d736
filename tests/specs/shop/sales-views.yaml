domain: shop.sales
views:
  - name: shop.sales.Orders
    source: shop.sales.Order
    consistency: read_your_writes
    fields:
      - {name: order_id, type: shop.sales.OrderId}
      - {name: state, type: shop.sales.Order.State}
      - {name: total, type: Integer}
