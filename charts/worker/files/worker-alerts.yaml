groups:
  - name: "quayhand.$namespace.$worker"
    rules:
      # increase() misses what a new pod counted before its first scrape, so the second half looks for new series.
      - alert: QuayhandPoisonGrowing
        expr: |
          count by (namespace, worker, handler) (
            increase(quayhand_poisoned_total{namespace="$namespace", worker="$worker"}[15m]) > 0
            or (quayhand_poisoned_total{namespace="$namespace", worker="$worker"} > 0
              unless quayhand_poisoned_total{namespace="$namespace", worker="$worker"} offset 15m)
          )
        # The series of a pod that was scaled in ends, and its poisoned messages stay.
        keep_firing_for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.worker }}/{{ $labels.handler }} has poisoned messages"
          description: Read their causes in the poison or dead-letter queue, fix the fault and replay them.
      - alert: QuayhandBreakerOpen
        expr: |
          max by (namespace, worker, handler) (quayhand_breaker_open{namespace="$namespace", worker="$worker"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.worker }}/{{ $labels.handler }} fails every message and has stopped taking more"
          description: Something that the handler needs is probably down. Messages wait, and work resumes by itself.
      - alert: QuayhandLeasesLost
        expr: |
          count by (namespace, worker, handler) (
            increase(quayhand_leases_lost_total{namespace="$namespace", worker="$worker"}[15m]) > 0
            or (quayhand_leases_lost_total{namespace="$namespace", worker="$worker"} > 0
              unless quayhand_leases_lost_total{namespace="$namespace", worker="$worker"} offset 15m)
          )
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.worker }}/{{ $labels.handler }} has lost leases, so some messages run twice"
          description: Renewals did not reach Azure in time. Look for CPU throttling, long GC pauses or network faults.
