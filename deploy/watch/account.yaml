apiVersion: v1
kind: Namespace
metadata:
  name: olmscope-watch
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: watcher
  namespace: olmscope-watch
---
# It only reads, and reads no Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-watch
rules:
  - apiGroups: [operators.coreos.com]
    resources:
      - catalogsources
      - clusterserviceversions
      - installplans
      - olmconfigs
      - operatorconditions
      - operatorgroups
      - subscriptions
    verbs: [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests]
    verbs: [list]
  - apiGroups: [olm.operatorframework.io]
    resources: [clusterextensions, clustercatalogs]
    verbs: [get, list, watch]
  # For the history of changes, and the manifests of a plan that waits.
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, list, watch]
  # For the cause of a problem, and for the health of OLM itself.
  - apiGroups: ['']
    resources: [namespaces, pods, events, serviceaccounts]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list, watch]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    verbs: [list, watch]
  # For --pull-from, which honours OpenShift's mirror rules.
  - apiGroups: [config.openshift.io]
    resources: [imagedigestmirrorsets, imagetagmirrorsets]
    verbs: [list]
  - apiGroups: [operator.openshift.io]
    resources: [imagecontentsourcepolicies]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmscope-watch
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmscope-watch
subjects:
  - kind: ServiceAccount
    name: watcher
    namespace: olmscope-watch
