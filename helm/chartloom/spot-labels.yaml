# How the clouds mark a spot node. Those that taint one use the same key.
cloud.google.com/gke-spot: "true"
eks.amazonaws.com/capacityType: SPOT
karpenter.sh/capacity-type: spot
kubernetes.azure.com/scalesetpriority: spot
