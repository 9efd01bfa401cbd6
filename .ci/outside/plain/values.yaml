image:
  repository: shop.azurecr.io/orders
  tag: "1.0"
connection:
  secret: {name: orders, key: connection}
autoscaling:
  enabled: true
  queues:
    - name: orders
  maxWait: 60s
