{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "worker.metadata" (dict "root" . "labels" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "worker.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: {{ toJson .Values.podMonitor.interval }}
      relabelings:
        # The alerts and the dashboard select by this label.
        - action: replace
          targetLabel: worker
          replacement: {{ .Release.Name | quote }}
{{- end }}
