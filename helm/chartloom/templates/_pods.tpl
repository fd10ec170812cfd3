{{- define "chartloom.confinement" -}}
allowPrivilegeEscalation: false
capabilities:
  drop: [ALL]
{{- end -}}

{{/* The start of every pod template. Takes the root, the pod's values and whether losing it restarts the job. */}}
{{- define "chartloom.pod" -}}
{{- $root := index . 0 }}{{ $pod := index . 1 }}{{ $isVital := index . 2 }}{{ $values := $root.Values -}}
{{- $annotations := deepCopy $values.podAnnotations -}}
{{- if $isVital -}}
  {{- $_ := set $annotations "cluster-autoscaler.kubernetes.io/safe-to-evict" "false" -}}
  {{- $_ := set $annotations "karpenter.sh/do-not-disrupt" "true" -}}
{{- end -}}
{{- $tolerations := $pod.tolerations | default list -}}
{{- if $pod.gpus }}{{ $tolerations = append $tolerations (dict "key" "nvidia.com/gpu" "operator" "Exists") }}{{ end -}}
{{- $spot := $root.Files.Get "spot-labels.yaml" | fromYaml -}}
{{- $affinity := dict }}{{ $preferred := list }}{{ $notSpot := list -}}
{{- range $key, $value := $spot -}}
  {{- $notSpot = append $notSpot (dict "key" $key "operator" "NotIn" "values" (list $value)) -}}
  {{- if $pod.spot -}}
    {{- $tolerations = append $tolerations (dict "key" $key "operator" "Exists") -}}
    {{- $term := dict "matchExpressions" (list (dict "key" $key "operator" "In" "values" (list $value))) -}}
    {{- $preferred = append $preferred (dict "weight" 100 "preference" $term) -}}
  {{- end -}}
{{- end -}}
{{- $terms := $pod.nodeSelectorTerms -}}
{{- range $values.workers -}}
  {{- if and $isVital .spot }}{{ $terms = list (dict "matchExpressions" $notSpot) }}{{ end -}}
{{- end -}}
{{- with $terms }}{{ $_ := set $affinity "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" .) }}{{ end -}}
{{- with $preferred }}{{ $_ := set $affinity "preferredDuringSchedulingIgnoredDuringExecution" . }}{{ end -}}
metadata:
  labels:
    {{- merge (include "chartloom.selector" $root | fromYaml) $values.podLabels | toYaml | nindent 4 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  restartPolicy: Never
  serviceAccountName: {{ $values.serviceAccount.name | default $root.Release.Name | quote }}
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile:
      type: RuntimeDefault
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with $values.priorityClassName }}
  priorityClassName: {{ quote . }}
  {{- end }}
  {{- with $pod.nodeSelector }}
  nodeSelector:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with $affinity }}
  affinity:
    nodeAffinity:
      {{- toYaml . | nindent 6 }}
  {{- end }}
  {{- with $tolerations }}
  tolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{/* Takes the root and the pod's values. */}}
{{- define "chartloom.container" -}}
{{- $root := index . 0 }}{{ $pod := index . 1 }}{{ $image := $root.Values.image -}}
{{- $limits := merge (dict "cpu" (toString $pod.cpus) "memory" $pod.memory) ($pod.resources | default dict) -}}
{{- if $pod.gpus }}{{ $_ := set $limits "nvidia.com/gpu" (toString $pod.gpus) }}{{ end -}}
image: {{ $image.repository }}:{{ $image.tag | default $root.Chart.AppVersion }}-{{ $pod.target | default $image.target }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext:
  {{- include "chartloom.confinement" . | nindent 2 }}
  readOnlyRootFilesystem: true
resources:
  requests:
    {{- toYaml $limits | nindent 4 }}
  limits:
    {{- toYaml $limits | nindent 4 }}
{{- end -}}

{{/* The variables of a Ray node. Takes the root and the pod's own. */}}
{{- define "chartloom.environment" -}}
{{- $root := index . 0 }}{{ $values := $root.Values -}}
{{- $variables := $root.Files.Get "ray-variables.yaml" | fromYaml -}}
{{- range list $values.env (index . 1) }}{{ range $name, $value := . }}{{ $_ := set $variables $name $value }}{{ end }}{{ end -}}
envFrom:
  - secretRef:
      name: {{ $values.secret | quote }}
      optional: true
env:
  - name: CHARTLOOM_BUCKET
    {{- if $values.bucket }}
    value: {{ $values.bucket | quote }}
    {{- else }}
    valueFrom:
      secretKeyRef:
        name: {{ $values.secret | quote }}
        key: CHARTLOOM_BUCKET
    {{- end }}
  {{- range $name, $value := $variables }}
  - name: {{ $name }}
    value: {{ ternary (toString $value) (toJson $value) (kindIs "string" $value) | quote }}
  {{- end }}
{{- end -}}

{{- define "chartloom.scratchMounts" -}}
- {name: tmp, mountPath: /tmp}
- {name: home, mountPath: /home/chartloom}
{{- end -}}

{{- define "chartloom.scratchVolumes" -}}
- {name: tmp, emptyDir: {}}
- {name: home, emptyDir: {}}
{{- end -}}

{{- define "chartloom.submitterPod" -}}
{{ include "chartloom.pod" (list . .Values.head true) }}
  automountServiceAccountToken: false
  containers:
    - name: submitter
      {{- include "chartloom.container" (list . (dict "cpus" "500m" "memory" "1Gi")) | nindent 6 }}
      volumeMounts:
        {{- include "chartloom.scratchMounts" . | nindent 8 }}
  volumes:
    {{- include "chartloom.scratchVolumes" . | nindent 4 }}
{{- end -}}

{{- define "chartloom.headPod" -}}
{{- $own := dict "CHARTLOOM_NODES" (include "chartloom.nodes" .) "CHARTLOOM_WAIT_SECONDS" .Values.deadlines.startSeconds -}}
{{ include "chartloom.pod" (list . .Values.head true) }}
  automountServiceAccountToken: {{ .Values.autoscaling }}
  containers:
    - name: ray
      {{- include "chartloom.container" (list . .Values.head) | nindent 6 }}
      {{- include "chartloom.environment" (list . $own) | nindent 6 }}
      volumeMounts:
        {{- include "chartloom.scratchMounts" . | nindent 8 }}
        - {name: config, mountPath: /etc/chartloom, readOnly: true}
        - name: config
          mountPath: /home/chartloom/ray_bootstrap_config.yaml
          subPath: ray_bootstrap_config.yaml
          readOnly: true
  volumes:
    {{- include "chartloom.scratchVolumes" . | nindent 4 }}
    - name: config
      configMap:
        name: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes the root and the group. */}}
{{- define "chartloom.workerPod" -}}
{{- $root := index . 0 }}{{ $group := index . 1 }}{{ $cache := $root.Values.modelCache -}}
{{- $own := merge (dict "XDG_CACHE_HOME" "/cache") ($group.env | default dict) -}}
{{ include "chartloom.pod" (list $root $group false) }}
  automountServiceAccountToken: false
  containers:
    - name: ray
      {{- include "chartloom.container" (list $root $group) | nindent 6 }}
      {{- include "chartloom.environment" (list $root $own) | nindent 6 }}
      volumeMounts:
        {{- include "chartloom.scratchMounts" . | nindent 8 }}
        - {name: models, mountPath: /cache}
        - {name: shared-memory, mountPath: /dev/shm}
  volumes:
    {{- include "chartloom.scratchVolumes" . | nindent 4 }}
    - name: models
      {{- if or $cache.claim $cache.size }}
      persistentVolumeClaim:
        claimName: {{ $cache.claim | default $root.Release.Name | quote }}
      {{- else }}
      emptyDir: {}
      {{- end }}
    - name: shared-memory
      emptyDir: {medium: Memory, sizeLimit: {{ $group.sharedMemory }}}
{{- end -}}
