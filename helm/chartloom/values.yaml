# A release runs one job: helm install NAME helm/chartloom -f jobs/JOB.yaml [-f presets/PRESET.yaml ...]

# The words after `chartloom`, such as [synthesize, simvec].
command: []
# The job's --config file. In it, ${CHARTLOOM_BUCKET} stands for the bucket.
config: {}
# More keys of that file, for a cluster with and without GPU workers. A key in `config` replaces its namesake whole.
models:
  gpu: {}
  cpu: {}
# Run `chartloom doctor` on the job's cluster and config, instead of the job.
doctor: false

# A pod runs REPOSITORY:TAG-TARGET. The target is `cuda` for a group with GPUs, and this one for all others.
image:
  repository: chartloom
  tag: ""  # by default, the chart's appVersion
  target: cpu
  pullPolicy: IfNotPresent
  pullSecrets: []  # names
rayVersion: 2.61.0  # the one in the image

# NAME or NAME/PREFIX. Left empty, it is the CHARTLOOM_BUCKET of the Secret.
bucket: ""
# A Secret of yours. Each of its keys becomes a variable: AWS_ACCESS_KEY_ID, HF_TOKEN, OPENAI_API_KEY and so on.
secret: chartloom
# Variables that are no secret, such as AWS_ENDPOINT_URL or OPENAI_BASE_URL.
env: {}
# For workload identity, name an account of yours, or annotate the one that the release makes.
serviceAccount:
  name: ""
  annotations: {}
podLabels: {}
podAnnotations: {}
priorityClassName: ""

# The head plans the work and writes the results. The submitter's pod is placed like it.
head:
  cpus: 2
  memory: 8Gi
  nodeSelector: {}
  tolerations: []

# Groups of worker pods; add others under any name. An engine's `nodes: {chartloom/group: NAME}` keeps it to one.
workers:
  cpu:
    replicas: 2
    cpus: 7
    memory: 24Gi
    # gpus: 0
    # rayCpus: 7          the CPUs that stages may take; by default all
    # minReplicas: 0      with `autoscaling`, where `replicas` is the most
    # sharedMemory: 24Gi  by default `memory`, against which it counts
    # target: cpu         of the image
    # spot: false
    # nodeSelector: {}
    # nodeSelectorTerms: []
    # tolerations: []
    # env: {}
    # resources: {}       further limits, such as ephemeral-storage or an RDMA device
  gpu:
    replicas: 0
    gpus: 8
    cpus: 32
    rayCpus: 0  # they serve the models; reading stays in the CPU group
    memory: 256Gi

# Starts worker pods only once the job asks for them. The head then needs a service-account token.
autoscaling: false

# Where workers keep downloaded models. With neither a claim nor a size, each pod downloads its own.
modelCache:
  claim: ""  # a ReadWriteMany claim of yours
  size: ""  # or have one made, which outlives the release
  storageClassName: ""

# Each retry gets a new cluster, and goes on from what is in the bucket.
retries: 3
deadlines:
  startSeconds: 3600  # for the pods to start, and then for each stage to find a node
  runSeconds: 604800
  cleanUpSeconds: 60  # from the job's end until its cluster is deleted

# A cron schedule makes it a RayCronJob.
schedule: ""
timeZone: UTC
# The Kueue LocalQueue to wait in.
queue: ""

networkPolicy:
  enabled: true
  operatorNamespace: ""  # by default, KubeRay's operator may be in any
  monitoringNamespace: monitoring  # may read the metrics
