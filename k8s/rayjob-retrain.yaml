# Made by scripts/manifests from helm/chartloom/jobs/retrain.yaml. It needs your image and the Secret `chartloom`:
# see docs/kubernetes.md.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "chartloom-retrain"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-retrain"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: chartloom
      app.kubernetes.io/instance: "chartloom-retrain"
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/part-of: chartloom
              app.kubernetes.io/instance: "chartloom-retrain"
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
  name: "chartloom-retrain"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-retrain"
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "chartloom-retrain"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-retrain"
data:
  config.yaml: |
    build:
    - count: 100000
      job: synthesize-chart2code
      out: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
    - digitized: s3://${CHARTLOOM_BUCKET}/digitized
      job: harvest
      out: s3://${CHARTLOOM_BUCKET}/harvested
    evaluate:
      benchmark: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
      engine:
        concurrency: 32
        context_tokens: 16384
        engine: vllm
        replicas: 8
      sample: 2000
    gate:
      figure: table_f1
      guards:
        execution: 0.5
      margin: 1
    out: s3://${CHARTLOOM_BUCKET}/retrained/chart2code
    pointer: s3://${CHARTLOOM_BUCKET}/models/chart2code
    train:
      data:
      - s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
      - s3://${CHARTLOOM_BUCKET}/harvested
      gpus: 1
      recipe: chart2code
      workers: 8
  # Without this file in its home, Ray's head asks the clouds' metadata addresses where it runs.
  ray_bootstrap_config.yaml: "{}"
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: "chartloom-retrain"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-retrain"
spec:
  entrypoint: chartloom retrain --config /etc/chartloom/config.yaml
  submissionMode: K8sJobMode
  backoffLimit: 3
  preRunningDeadlineSeconds: 3600
  activeDeadlineSeconds: 604800
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 60
  submitterPodTemplate:
    metadata:
      labels:
        app.kubernetes.io/instance: chartloom-retrain
        app.kubernetes.io/part-of: chartloom
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      restartPolicy: Never
      serviceAccountName: "chartloom-retrain"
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
            app.kubernetes.io/instance: chartloom-retrain
            app.kubernetes.io/part-of: chartloom
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
            karpenter.sh/do-not-disrupt: "true"
        spec:
          restartPolicy: Never
          serviceAccountName: "chartloom-retrain"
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
                  value: "[{\"count\":2,\"cpus\":7,\"gpus\":0,\"labels\":{\"chartloom/group\":\"cpu\"}},{\"count\":1,\"cpus\":0,\"gpus\":8,\"labels\":{\"chartloom/group\":\"gpu\"}}]"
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
                name: "chartloom-retrain"
    workerGroupSpecs:
      - groupName: "cpu"
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        labels:
          chartloom/group: "cpu"
        rayStartParams:
          num-cpus: "7"
          num-gpus: "0"
        template:
          metadata:
            labels:
              app.kubernetes.io/instance: chartloom-retrain
              app.kubernetes.io/part-of: chartloom
          spec:
            restartPolicy: Never
            serviceAccountName: "chartloom-retrain"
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
                    cpu: "7"
                    memory: 24Gi
                  limits:
                    cpu: "7"
                    memory: 24Gi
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
                emptyDir: {medium: Memory, sizeLimit: 24Gi}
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
              app.kubernetes.io/instance: chartloom-retrain
              app.kubernetes.io/part-of: chartloom
          spec:
            restartPolicy: Never
            serviceAccountName: "chartloom-retrain"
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
