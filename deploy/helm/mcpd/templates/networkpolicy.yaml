{{- if .Values.networkPolicy.enabled }}
{{- if and (ne .Values.backend "sqlite") (empty .Values.networkPolicy.egress) }}
  {{- fail "networkPolicy.egress needs a rule that reaches the database" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "mcpd.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "mcpd.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would admit everyone. */}}
  {{- with .Values.networkPolicy.from }}
  ingress:
    - from: {{ toJson . }}
      ports: [{port: 4318}, {port: 4317}]
  {{- end }}
  egress:
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- range .Values.networkPolicy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
