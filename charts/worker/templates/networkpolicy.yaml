{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "worker.metadata" (dict "root" $) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "worker.selector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports:
        - port: {{ int $.Values.port }}
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: quayhand-autoscaler
          {{- if .autoscalerNamespace }}
          namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ toJson .autoscalerNamespace }}
          {{- else }}
          namespaceSelector: {}
          {{- end }}
        {{- range .from }}
        - {{ toJson . }}
        {{- end }}
  {{- with .egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
