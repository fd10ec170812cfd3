# Made by scripts/manifests from helm/chartloom/jobs/synthesize-chart2code.yaml. It needs your image and the Secret `chartloom`:
# see docs/kubernetes.md.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "chartloom-synthesize-chart2code"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: chartloom
      app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/part-of: chartloom
              app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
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
  name: "chartloom-synthesize-chart2code"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "chartloom-synthesize-chart2code"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
data:
  config.yaml: |
    count: 100000
    out: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
  # Without this file in its home, Ray's head asks the clouds' metadata addresses where it runs.
  ray_bootstrap_config.yaml: "{}"
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: "chartloom-synthesize-chart2code"
  labels:
    app.kubernetes.io/part-of: chartloom
    app.kubernetes.io/instance: "chartloom-synthesize-chart2code"
spec:
  entrypoint: chartloom synthesize chart2code --config /etc/chartloom/config.yaml
  submissionMode: K8sJobMode
  backoffLimit: 3
  preRunningDeadlineSeconds: 3600
  activeDeadlineSeconds: 604800
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 60
  submitterPodTemplate:
    metadata:
      labels:
        app.kubernetes.io/instance: chartloom-synthesize-chart2code
        app.kubernetes.io/part-of: chartloom
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      restartPolicy: Never
      serviceAccountName: "chartloom-synthesize-chart2code"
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
            app.kubernetes.io/instance: chartloom-synthesize-chart2code
            app.kubernetes.io/part-of: chartloom
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
            karpenter.sh/do-not-disrupt: "true"
        spec:
          restartPolicy: Never
          serviceAccountName: "chartloom-synthesize-chart2code"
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
                  value: "[{\"count\":2,\"cpus\":7,\"gpus\":0,\"labels\":{\"chartloom/group\":\"cpu\"}}]"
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
                name: "chartloom-synthesize-chart2code"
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
              app.kubernetes.io/instance: chartloom-synthesize-chart2code
              app.kubernetes.io/part-of: chartloom
          spec:
            restartPolicy: Never
            serviceAccountName: "chartloom-synthesize-chart2code"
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
