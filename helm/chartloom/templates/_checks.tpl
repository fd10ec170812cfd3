{{/* What the schema cannot say, and the operator would refuse only once the object is stored. */}}
{{- define "chartloom.checks" -}}
{{- if not .Values.command -}}
  {{- fail "no job is chosen; pass one of the chart's files, such as -f helm/chartloom/jobs/distill.yaml" -}}
{{- end -}}
{{- $longest := ternary 36 47 (ne .Values.schedule "") -}}
{{- if or (gt (len .Release.Name) $longest) (not (regexMatch "^[a-z][-a-z0-9]*$" .Release.Name)) -}}
  {{- fail (printf "KubeRay needs a release name of at most %d letters, digits and dashes, a letter first" $longest) -}}
{{- end -}}
{{- if not (include "chartloom.groups" . | fromYaml) -}}
  {{- fail "there are no workers; set workers.cpu.replicas" -}}
{{- end -}}
{{- range $name, $group := include "chartloom.groups" . | fromYaml -}}
  {{- if gt (int $group.minReplicas) (int $group.replicas) -}}
    {{- fail (printf "workers.%s: minReplicas is above replicas" $name) -}}
  {{- end -}}
{{- end -}}
{{- if and .Values.queue (or .Values.autoscaling .Values.schedule) -}}
  {{- fail "Kueue admits one job of a fixed size, so `queue` goes with neither `autoscaling` nor `schedule`" -}}
{{- end -}}
{{- if and .Values.serviceAccount.name .Values.serviceAccount.annotations -}}
  {{- fail "serviceAccount.annotations are for the account that the release makes; annotate your own with kubectl" -}}
{{- end -}}
{{- $config := include "chartloom.config" . -}}
{{- if regexMatch `(?im)^[ -]*([a-z_]*(api_?key|access_key|password|secret|token)|authorization):|://[^/\s]+:[^/\s]+@` $config -}}
  {{- fail "`config` seems to hold a secret, and would be stored in a ConfigMap; put it in the Secret" -}}
{{- end -}}
{{- $variables := keys .Values.env -}}
{{- range .Values.workers }}{{ $variables = concat $variables (keys (.env | default dict)) }}{{ end -}}
{{- range $variables -}}
  {{- if regexMatch "(?i)(^|_)(key|token|password|secret)$" . -}}
    {{- fail (printf "%s would be readable in the RayJob; move it from `env` to the Secret" .) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
