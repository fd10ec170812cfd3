# Made by scripts/manifests from helm/chartloom/jobs/train-chart2code-grpo.yaml. It needs your image and the Secret `chartloom`:
# see docs/kubernetes.md.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "chartloom-train-chart2code-grpo"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: chartloom
      app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/part-of: chartloom
              app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
    # The operator asks the head how the job is doing.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: kuberay-operator
          namespaceSelector: {}
      ports:
        - port: 8265
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: "monitoring"
      ports:
        - port: 8080
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "chartloom-train-chart2code-grpo"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "chartloom-train-chart2code-grpo"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
data:
  config.yaml: |
    data: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
    gpus: 1
    model: s3://${CHARTLOOM_BUCKET}/trained/chart2code/model
    out: s3://${CHARTLOOM_BUCKET}/trained/chart2code-grpo
    recipe: chart2code-grpo
    workers: 8
  # Without this file in its home, Ray's head asks the clouds' metadata addresses where it runs.
  ray_bootstrap_config.yaml: "{}"
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: "chartloom-train-chart2code-grpo"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-train-chart2code-grpo"
spec:
  entrypoint: chartloom train --config /etc/chartloom/config.yaml
  submissionMode: K8sJobMode
  backoffLimit: 3
  preRunningDeadlineSeconds: 3600
  activeDeadlineSeconds: 604800
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 60
  submitterPodTemplate:
    metadata:
      labels:
        app.kubernetes.io/instance: chartloom-train-chart2code-grpo
        app.kubernetes.io/part-of: chartloom
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      restartPolicy: Never
      serviceAccountName: "chartloom-train-chart2code-grpo"
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      containers:
        - name: submitter
          image: chartloom:0.1.0-cpu
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            readOnlyRootFilesystem: true
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
            limits:
              cpu: 500m
              memory: 1Gi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: home, mountPath: /home/chartloom}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: home, emptyDir: {}}
  rayClusterSpec:
    rayVersion: "2.61.0"
    authOptions:
      mode: token
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"
      template:
        metadata:
          labels:
            app.kubernetes.io/instance: chartloom-train-chart2code-grpo
            app.kubernetes.io/part-of: chartloom
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
            karpenter.sh/do-not-disrupt: "true"
        spec:
          restartPolicy: Never
          serviceAccountName: "chartloom-train-chart2code-grpo"
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          automountServiceAccountToken: false
          containers:
            - name: ray
              image: chartloom:0.1.0-cpu
              imagePullPolicy: IfNotPresent
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
                readOnlyRootFilesystem: true
              resources:
                requests:
                  cpu: "2"
                  memory: 8Gi
                limits:
                  cpu: "2"
                  memory: 8Gi
              envFrom:
                - secretRef:
                    name: "chartloom"
                    optional: true
              env:
                - name: CHARTLOOM_BUCKET
                  valueFrom:
                    secretKeyRef:
                      name: "chartloom"
                      key: CHARTLOOM_BUCKET
                - name: CHARTLOOM_NODES
                  value: "[{\"count\":1,\"cpus\":0,\"gpus\":8,\"labels\":{\"chartloom/group\":\"gpu\"}}]"
                - name: CHARTLOOM_WAIT_SECONDS
                  value: "3600"
                - name: RAY_AUTH_SKIP_METRICS
                  value: "1"
                - name: RAY_JOB_STOP_WAIT_TIME_S
                  value: "60"
                - name: RAY_USAGE_STATS_ENABLED
                  value: "0"
                - name: RAY_USAGE_STATS_REPORT_URL
                  value: "none"
                - name: RAY_max_direct_call_object_size
                  value: "8000000"
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: home, mountPath: /home/chartloom}
                - {name: config, mountPath: /etc/chartloom, readOnly: true}
                - name: config
                  mountPath: /home/chartloom/ray_bootstrap_config.yaml
                  subPath: ray_bootstrap_config.yaml
                  readOnly: true
          volumes:
            - {name: tmp, emptyDir: {}}
            - {name: home, emptyDir: {}}
            - name: config
              configMap:
                name: "chartloom-train-chart2code-grpo"
    workerGroupSpecs:
      - groupName: "gpu"
        replicas: 1
        minReplicas: 1
        maxReplicas: 1
        labels:
          chartloom/group: "gpu"
        rayStartParams:
          num-cpus: "0"
          num-gpus: "8"
        template:
          metadata:
            labels:
              app.kubernetes.io/instance: chartloom-train-chart2code-grpo
              app.kubernetes.io/part-of: chartloom
          spec:
            restartPolicy: Never
            serviceAccountName: "chartloom-train-chart2code-grpo"
            enableServiceLinks: false
            securityContext:
              runAsNonRoot: true
              runAsUser: 10001
              runAsGroup: 10001
              fsGroup: 10001
              fsGroupChangePolicy: OnRootMismatch
              seccompProfile:
                type: RuntimeDefault
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: nvidia.com/gpu.product
                      operator: In
                      values:
                      - NVIDIA-A100-SXM4-40GB
                      - NVIDIA-A100-SXM4-80GB
                      - NVIDIA-A100-80GB-PCIe
                      - NVIDIA-A100-PCIE-40GB
                  - matchExpressions:
                    - key: cloud.google.com/gke-accelerator
                      operator: In
                      values:
                      - nvidia-tesla-a100
                      - nvidia-a100-80gb
                  - matchExpressions:
                    - key: node.kubernetes.io/instance-type
                      operator: In
                      values:
                      - p4d.24xlarge
                      - p4de.24xlarge
                      - Standard_ND96asr_v4
                      - Standard_ND96amsr_A100_v4
            tolerations:
              - key: nvidia.com/gpu
                operator: Exists
            automountServiceAccountToken: false
            containers:
              - name: ray
                image: chartloom:0.1.0-cuda
                imagePullPolicy: IfNotPresent
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop: [ALL]
                  readOnlyRootFilesystem: true
                resources:
                  requests:
                    cpu: "80"
                    memory: 600Gi
                    nvidia.com/gpu: "8"
                  limits:
                    cpu: "80"
                    memory: 600Gi
                    nvidia.com/gpu: "8"
                envFrom:
                  - secretRef:
                      name: "chartloom"
                      optional: true
                env:
                  - name: CHARTLOOM_BUCKET
                    valueFrom:
                      secretKeyRef:
                        name: "chartloom"
                        key: CHARTLOOM_BUCKET
                  - name: GLOO_SOCKET_IFNAME
                    value: "eth0"
                  - name: NCCL_DEBUG
                    value: "WARN"
                  - name: NCCL_SOCKET_IFNAME
                    value: "eth0"
                  - name: RAY_AUTH_SKIP_METRICS
                    value: "1"
                  - name: RAY_JOB_STOP_WAIT_TIME_S
                    value: "60"
                  - name: RAY_USAGE_STATS_ENABLED
                    value: "0"
                  - name: RAY_USAGE_STATS_REPORT_URL
                    value: "none"
                  - name: RAY_max_direct_call_object_size
                    value: "8000000"
                  - name: TORCH_NCCL_ASYNC_ERROR_HANDLING
                    value: "1"
                  - name: XDG_CACHE_HOME
                    value: "/cache"
                volumeMounts:
                  - {name: tmp, mountPath: /tmp}
                  - {name: home, mountPath: /home/chartloom}
                  - {name: models, mountPath: /cache}
                  - {name: shared-memory, mountPath: /dev/shm}
            volumes:
              - {name: tmp, emptyDir: {}}
              - {name: home, emptyDir: {}}
              - name: models
                emptyDir: {}
              - name: shared-memory
                emptyDir: {medium: Memory, sizeLimit: 128Gi}
