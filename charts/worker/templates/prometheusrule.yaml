{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "worker.metadata" (dict "root" . "labels" .Values.alerts.labels) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "$namespace" .Release.Namespace | replace "$worker" .Release.Name | nindent 2 }}
{{- end }}
