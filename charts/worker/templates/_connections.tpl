{{/* The connection in .value as a ScalingPolicy names one, in JSON. .path is for errors. */}}
{{- define "worker.connection" -}}
{{- if eq (empty .value.secret) (empty .value.endpoint) -}}
  {{- fail (printf "Set either %s.secret or %s.endpoint." .path .path) -}}
{{- else if .value.secret -}}
  {{- dict "connectionSecret" (dict "name" .value.secret.name "key" (.value.secret.key | default "connection")) | toJson -}}
{{- else -}}
  {{- dict "endpoint" .value.endpoint | toJson -}}
{{- end -}}
{{- end -}}

{{/* The variable for the connection in .value, whose .path in the values is also its key in the worker's settings. */}}
{{- define "worker.connectionVariable" -}}
{{- $connection := include "worker.connection" . | fromJson -}}
- name: {{ printf "QUAYHAND_%s" (regexReplaceAll "[-.]" .path "_" | upper) | quote }}
{{- if $connection.connectionSecret }}
  valueFrom:
    secretKeyRef: {{ toJson $connection.connectionSecret }}
{{- else if or .root.Values.identity.clientId .root.Values.serviceAccount.existing }}
  value: {{ toJson $connection.endpoint }}
{{- else }}
  {{- fail (printf "%s.endpoint needs an identity. Set identity.clientId, or serviceAccount.existing." .path) }}
{{- end }}
{{- end -}}

{{/* Not empty if the pods may sign in with workload identity. A Secret can hold an endpoint too. */}}
{{- define "worker.usesIdentity" -}}
{{- .Values.identity.clientId | default .Values.serviceAccount.existing | default "" -}}
{{- range append (values (.Values.connections | default dict)) .Values.connection -}}
  {{- with . }}{{ .endpoint | default "" }}{{ end -}}
{{- end -}}
{{- end -}}
