apiVersion: v1
kind: Namespace
metadata:
  name: olmscope-pins
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: approver
  namespace: olmscope-pins
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-pins
rules:
  - apiGroups: [operators.coreos.com]
    resources: [installplans]
    verbs: [get, list, watch, patch]
  - apiGroups: [operators.coreos.com]
    resources: [subscriptions, clusterserviceversions, operatorgroups, operatorconditions]
    verbs: [list, watch]
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources]
    verbs: [get, list, watch]
  # For the predictions about CRDs, and about a Deployment's selector.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
  # For a Namespace's maintenance window, and for whether the cluster would admit the operator's Pods.
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [get]
  - apiGroups: ['']
    resources: [resourcequotas, limitranges]
    verbs: [list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get]
  # For whether a step changes an immutable field of an object that exists.
  - apiGroups: ['']
    resources: [services, configmaps]
    verbs: [get]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, clusterrolebindings]
    verbs: [get]
  # It asks OpenShift whether a Pod would be admitted, and stores nothing.
  - apiGroups: [security.openshift.io]
    resources: [podsecuritypolicysubjectreviews]
    verbs: [create]
  # For --pull-from, which honours OpenShift's mirror rules.
  - apiGroups: [config.openshift.io]
    resources: [imagedigestmirrorsets, imagetagmirrorsets]
    verbs: [list]
  - apiGroups: [operator.openshift.io]
    resources: [imagecontentsourcepolicies]
    verbs: [list]
  # The record of each approval.
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmscope-pins
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmscope-pins
subjects:
  - kind: ServiceAccount
    name: approver
    namespace: olmscope-pins
