apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "worker.metadata" (dict "root" .) | nindent 2 }}
data:
  settings.yaml: |
    {{- toYaml (.Values.settings | default dict) | nindent 4 }}
