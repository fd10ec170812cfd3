apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "chartloom.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "chartloom.config" . | nindent 4 }}
  # Without this file in its home, Ray's head asks the clouds' metadata addresses where it runs.
  ray_bootstrap_config.yaml: "{}"
