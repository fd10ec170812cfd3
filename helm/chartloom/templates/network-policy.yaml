{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "chartloom.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "chartloom.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              {{- include "chartloom.selector" . | nindent 14 }}
    # The operator asks the head how the job is doing.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: kuberay-operator
          {{- with .Values.networkPolicy.operatorNamespace }}
          namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ quote . }}
          {{- else }}
          namespaceSelector: {}
          {{- end }}
      ports:
        - port: 8265
    {{- with .Values.networkPolicy.monitoringNamespace }}
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ quote . }}
      ports:
        - port: 8080
    {{- end }}
{{- end }}
