{{- if not .Values.serviceAccount.existing }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "worker.metadata" (dict "root" .) | nindent 2 }}
  {{- with .Values.identity.clientId }}
  annotations:
    azure.workload.identity/client-id: {{ toJson . }}
    {{- with $.Values.identity.tenantId }}
    azure.workload.identity/tenant-id: {{ toJson . }}
    {{- end }}
  {{- end }}
# A worker never calls Kubernetes. Workload identity mounts a token of its own.
automountServiceAccountToken: false
{{- end }}
