# What the retrain workflow may do in its namespace: kubectl apply -n NAMESPACE -f docs/retrain-role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: chartloom-retrain
rules:
  - apiGroups: [ray.io]
    resources: [rayjobs]
    verbs: [get, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, create, patch, delete]
  # For the end of the job's log.
  - apiGroups: ["", batch]
    resources: [jobs, pods, pods/log]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: chartloom-retrain
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: chartloom-retrain
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: github:repo:OWNER/REPOSITORY:ref:refs/heads/main
