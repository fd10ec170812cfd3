{{- if and .Values.modelCache.size (not .Values.modelCache.claim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "chartloom.metadata" . | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteMany]
  {{- with .Values.modelCache.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.modelCache.size }}
{{- end }}
