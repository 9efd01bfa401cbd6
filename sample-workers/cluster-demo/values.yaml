# All that the demo tells the worker chart, apart from a free port and the backend's address.
image: {repository: demo-worker, tag: local}
connection:
  secret: {name: azurite}
settings:
  handlers:
    jobs: {concurrency: 4}
javaOptions: -Dorg.slf4j.simpleLogger.log.dev.quayhand=info
autoscaling:
  enabled: true
  queues: [{name: jobs}]
  maxWait: 45s
  maxReplicas: 4
