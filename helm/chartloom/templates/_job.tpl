{{- define "chartloom.selector" -}}
app.kubernetes.io/part-of: chartloom
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "chartloom.metadata" -}}
name: {{ .Release.Name | quote }}
labels:
  {{- include "chartloom.selector" . | nindent 2 }}
{{- end -}}

{{/* The worker groups that have pods, with their defaults filled in. */}}
{{- define "chartloom.groups" -}}
{{- $groups := dict -}}
{{- range $name, $given := .Values.workers -}}
  {{- if $given.replicas -}}
    {{- $group := dict "gpus" 0 "rayCpus" $given.cpus "minReplicas" 0 "sharedMemory" $given.memory -}}
    {{- $_ := set $group "target" (ternary "cuda" $.Values.image.target (gt (int $given.gpus) 0)) -}}
    {{- range $key, $value := $given }}{{ $_ := set $group $key $value }}{{ end -}}
    {{- $_ := set $groups $name $group -}}
  {{- end -}}
{{- end -}}
{{- toYaml $groups -}}
{{- end -}}

{{- define "chartloom.config" -}}
{{- $config := deepCopy .Values.models.cpu -}}
{{- range include "chartloom.groups" . | fromYaml -}}
  {{- if .gpus }}{{ $config = deepCopy $.Values.models.gpu }}{{ end -}}
{{- end -}}
{{- range $key, $value := .Values.config }}{{ $_ := set $config $key $value }}{{ end -}}
{{- toYaml $config -}}
{{- end -}}

{{/* The cluster at its full size, by which the job sizes its pools and refuses what could never be placed. */}}
{{- define "chartloom.nodes" -}}
{{- $nodes := list -}}
{{- range $name, $group := include "chartloom.groups" . | fromYaml -}}
  {{- $labels := dict "chartloom/group" $name -}}
  {{- $nodes = append $nodes (dict "count" .replicas "cpus" .rayCpus "gpus" .gpus "labels" $labels) -}}
{{- end -}}
{{- toJson $nodes -}}
{{- end -}}

{{- define "chartloom.jobSpec" -}}
{{- $groups := include "chartloom.groups" . | fromYaml -}}
{{- $words := ternary (list "doctor" "--job" (join "-" .Values.command)) .Values.command .Values.doctor -}}
entrypoint: chartloom {{ join " " $words }} --config /etc/chartloom/config.yaml
submissionMode: K8sJobMode
backoffLimit: {{ ternary 0 (int .Values.retries) .Values.doctor }}
preRunningDeadlineSeconds: {{ int .Values.deadlines.startSeconds }}
activeDeadlineSeconds: {{ int .Values.deadlines.runSeconds }}
shutdownAfterJobFinishes: true
ttlSecondsAfterFinished: {{ int .Values.deadlines.cleanUpSeconds }}
{{- if .Values.queue }}
suspend: true
{{- end }}
submitterPodTemplate:
  {{- include "chartloom.submitterPod" . | nindent 2 }}
rayClusterSpec:
  rayVersion: {{ .Values.rayVersion | quote }}
  authOptions:
    mode: token
  {{- if .Values.autoscaling }}
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    securityContext:
      {{- include "chartloom.confinement" . | nindent 6 }}
  {{- end }}
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      {{- include "chartloom.headPod" . | nindent 6 }}
  workerGroupSpecs:
    {{- range $name, $group := $groups }}
    {{- $fewest := int (ternary .minReplicas .replicas $.Values.autoscaling) }}
    - groupName: {{ $name | quote }}
      replicas: {{ $fewest }}
      minReplicas: {{ $fewest }}
      maxReplicas: {{ int .replicas }}
      labels:
        chartloom/group: {{ $name | quote }}
      rayStartParams:
        num-cpus: {{ int .rayCpus | quote }}
        num-gpus: {{ int .gpus | quote }}
      template:
        {{- include "chartloom.workerPod" (list $ $group) | nindent 8 }}
    {{- end }}
{{- end -}}
