apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "autoscaler.metadata" . | nindent 2 }}
  {{- with .Values.identity.clientId }}
  annotations:
    azure.workload.identity/client-id: {{ . | quote }}
    {{- with $.Values.identity.tenantId }}
    azure.workload.identity/tenant-id: {{ . | quote }}
    {{- end }}
  {{- end }}
