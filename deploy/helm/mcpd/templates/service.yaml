apiVersion: v1
kind: Service
metadata:
  {{- include "mcpd.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "mcpd.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 4318, targetPort: http}
    - {name: grpc, port: 4317, targetPort: grpc}
