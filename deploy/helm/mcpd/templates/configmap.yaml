apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "mcpd.metadata" . | nindent 2 }}
data:
  mcpd.json: |
    {{- include "mcpd.config" . | nindent 4 }}
