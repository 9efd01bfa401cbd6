groups:
  - name: "quayhand.$namespace.$worker.scaling"
    rules:
      - alert: QuayhandWaitAboveTarget
        expr: |
          max by (namespace, policy) (quayhand_autoscaler_oldest_wait_seconds{namespace="$namespace", policy="$worker"})
          > max by (namespace, policy) (quayhand_autoscaler_max_wait_seconds{namespace="$namespace", policy="$worker"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Messages for {{ $labels.policy }} have waited {{ $value | humanizeDuration }}, which is above maxWait"
          description: The ScalingPolicy's status says why. Look for MaxReplicas, BreakerOpen or pods that do not start.
      - alert: QuayhandPolicyNotReady
        expr: |
          max by (namespace, policy) (quayhand_autoscaler_ready{namespace="$namespace", policy="$worker"}) == 0
          or absent(quayhand_autoscaler_ready{namespace="$namespace", policy="$worker"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The autoscaler cannot scale {{ $labels.policy }}"
          description: The ScalingPolicy's Ready condition names the cause, unless the autoscaler is down or not scraped.
