quayhand:
  connection: ${NOT_SET}
  connections: {}
  defaults:
    max-attempts: 1
    concurrency: 2
    breaker: false
  handlers:
    orders:
      concurrency: ${orders.width}
      shards: [orders-2, orders-3]
orders:
  width: 3
