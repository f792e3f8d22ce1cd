{{- $sqlite := eq .Values.backend "sqlite" }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tlsSecret) }}
{{- if and $sqlite (gt (int .Values.replicas) 1) }}
  {{- fail "the sqlite backend takes one replica; choose postgres or clickhouse for more" }}
{{- end }}
{{- range list "listen" "grpc_listen" "data" "gateway" }}
  {{- if hasKey $.Values.settings . }}
    {{- fail (printf "settings.%s is not supported: the chart has the daemon's two ports and its volume, and no gateway" .) }}
  {{- end }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "mcpd.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ ternary "Recreate" "RollingUpdate" $sqlite }}
  selector:
    matchLabels:
      {{- include "mcpd.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "mcpd.selector" . | nindent 8 }}
      annotations:
        checksum/config: {{ include "mcpd.config" . | sha256sum | quote }}
    spec:
      automountServiceAccountToken: false
      # A service named mcpd would otherwise set MCPD_PORT and other variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "mcpd.selector" . | nindent 20 }}
      containers:
        - name: mcpd
          image: {{ .Values.image | quote }}
          args: [serve, --config=/etc/mcpd/mcpd.json]
          {{- with .Values.settings.log_format }}
          # The image's own variable would win over the file.
          env: [{name: MCPD_LOG_FORMAT, value: {{ quote . }}}]
          {{- end }}
          ports:
            - {name: http, containerPort: 4318}
            - {name: grpc, containerPort: 4317}
          # Migrations run before it listens, and may take ten minutes.
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/mcpd, readOnly: true}
            - {name: keys, mountPath: /run/secrets/mcpd, readOnly: true}
            {{- if .Values.tlsSecret }}
            - {name: tls, mountPath: /run/secrets/mcpd-tls, readOnly: true}
            {{- end }}
      volumes:
        - name: data
          {{- if $sqlite }}
          persistentVolumeClaim: {claimName: {{ .Release.Name | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: config
          configMap: {name: {{ .Release.Name | quote }}}
        - name: keys
          secret: {secretName: {{ .Values.secret | quote }}, defaultMode: 0440}
        {{- with .Values.tlsSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 0440}
        {{- end }}
