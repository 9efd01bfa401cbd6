{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "worker.metadata" (dict "root" . "labels" .Values.alerts.labels) | nindent 2 }}
spec:
  groups:
    {{- range .Values.autoscaling.enabled | ternary (list "worker" "scaling") (list "worker") }}
    {{- $rules := $.Files.Get (printf "files/%s-alerts.yaml" .) }}
    {{- $rules = $rules | replace "$namespace" $.Release.Namespace | replace "$worker" $.Release.Name }}
    {{- (fromYaml $rules).groups | toYaml | nindent 4 }}
    {{- end }}
{{- end }}
