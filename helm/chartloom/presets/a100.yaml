# GPU pods that each fill a node of eight A100s, of 40 or 80 GB.
workers:
  gpu:
    gpus: 8
    cpus: 80
    memory: 600Gi
    sharedMemory: 128Gi
    # Any one of these: NVIDIA's GPU operator, GKE, or an EKS or AKS machine type.
    nodeSelectorTerms:
      - matchExpressions:
          - key: nvidia.com/gpu.product
            operator: In
            values: [NVIDIA-A100-SXM4-40GB, NVIDIA-A100-SXM4-80GB, NVIDIA-A100-80GB-PCIe, NVIDIA-A100-PCIE-40GB]
      - matchExpressions:
          - key: cloud.google.com/gke-accelerator
            operator: In
            values: [nvidia-tesla-a100, nvidia-a100-80gb]
      - matchExpressions:
          - key: node.kubernetes.io/instance-type
            operator: In
            values: [p4d.24xlarge, p4de.24xlarge, Standard_ND96asr_v4, Standard_ND96amsr_A100_v4]
    env:
      NCCL_DEBUG: WARN
      NCCL_SOCKET_IFNAME: eth0
      GLOO_SOCKET_IFNAME: eth0
      TORCH_NCCL_ASYNC_ERROR_HANDLING: "1"  # a lost peer raises, where it would hang
