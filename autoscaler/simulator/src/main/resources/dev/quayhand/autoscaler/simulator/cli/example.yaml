apiVersion: quayhand.dev/v1alpha1
kind: ScalingPolicy
metadata: {name: orders}
spec:
  target: {name: orders}
  queues:
    - name: orders
      connectionSecret: {name: orders, key: connection}
  messagesPerReplica: 5
