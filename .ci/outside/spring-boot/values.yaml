image:
  repository: shop.azurecr.io/orders
  tag: "1.0"
connection:
  endpoint: https://shop.queue.core.windows.net
identity:
  clientId: 00000000-0000-0000-0000-000000000001
settings:
  handlers:
    orders: {concurrency: 8}
autoscaling:
  enabled: true
  queues:
    - name: orders
  maxWait: 2m
