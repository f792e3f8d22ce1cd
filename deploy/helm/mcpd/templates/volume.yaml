{{- if eq .Values.backend "sqlite" }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "mcpd.metadata" . | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.storage.size | quote }}}
{{- end }}
