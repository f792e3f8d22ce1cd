{{- define "mcpd.selector" -}}
app.kubernetes.io/name: mcpd
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "mcpd.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "mcpd.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The config file: what the chart decides, under the user's settings. */}}
{{- define "mcpd.config" -}}
{{- $file := "file:/run/secrets/mcpd/%s" }}
{{- $config := dict "redact_key" (printf $file "redact-key") }}
{{- range list "ingest" "read" "admin" }}
  {{- $_ := set $config (printf "%s_keys" .) (list (printf $file (printf "%s-key" .))) }}
{{- end }}
{{- if ne .Values.backend "sqlite" }}
  {{- $_ := set $config (printf "%s_url" .Values.backend) (printf $file "database-url") }}
{{- end }}
{{- if .Values.runs }}
  {{- $_ := set $config "runs" true }}
  {{- with get (dict "postgres" "database-url" "clickhouse" "runs-postgres-url") .Values.backend }}
    {{- $_ := set $config "runs_postgres_url" (printf $file .) }}
  {{- end }}
{{- end }}
{{- if .Values.tlsSecret }}
  {{- $_ := merge $config (dict "tls_cert" "/run/secrets/mcpd-tls/tls.crt" "tls_key" "/run/secrets/mcpd-tls/tls.key") }}
{{- end }}
{{- mergeOverwrite $config .Values.settings | toPrettyJson }}
{{- end }}
