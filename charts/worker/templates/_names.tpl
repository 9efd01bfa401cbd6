{{- define "worker.selector" -}}
app.kubernetes.io/name: quayhand-worker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* No chart version here: a new one would roll the pods for nothing. */}}
{{- define "worker.labels" -}}
{{ include "worker.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end -}}

{{/* A resource's metadata. Takes the root, and optionally a suffix for the name and further labels. */}}
{{- define "worker.metadata" -}}
name: {{ print .root.Release.Name (.suffix | default "") | quote }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{ merge (include "worker.labels" .root | fromYaml) (.labels | default dict) | toJson }}
{{- end -}}

{{- define "worker.image" -}}
{{- $repository := required "Set image.repository to the worker's image." .repository -}}
{{- if .digest -}}
{{ $repository }}@{{ .digest }}
{{- else -}}
{{ $repository }}:{{ required "Set image.tag or image.digest." .tag }}
{{- end -}}
{{- end -}}
