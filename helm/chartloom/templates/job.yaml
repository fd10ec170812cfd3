{{- include "chartloom.checks" . -}}
apiVersion: ray.io/v1
kind: {{ if .Values.schedule }}RayCronJob{{ else }}RayJob{{ end }}
metadata:
  {{- include "chartloom.metadata" . | nindent 2 }}
    {{- with .Values.queue }}
    kueue.x-k8s.io/queue-name: {{ quote . }}
    {{- end }}
spec:
  {{- if .Values.schedule }}
  schedule: {{ .Values.schedule | quote }}
  timeZone: {{ .Values.timeZone | quote }}
  jobTemplate:
    {{- include "chartloom.jobSpec" . | nindent 4 }}
  {{- else }}
  {{- include "chartloom.jobSpec" . | nindent 2 }}
  {{- end }}
