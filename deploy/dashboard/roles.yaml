# These are for people. Nothing binds them, and the Pod has no role at all.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-viewer
rules:
  - apiGroups: [operators.coreos.com]
    resources:
      - catalogsources
      - clusterserviceversions
      - installplans
      - olmconfigs
      - operatorconditions
      - operatorgroups
      - operators
      - subscriptions
    verbs: [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests, packagemanifests/icon]
    verbs: [get, list]
  - apiGroups: [olm.operatorframework.io]
    resources: [clustercatalogs, clusterextensions]
    verbs: [get, list, watch]
  # The contents of OLM v1's catalogs. The name keeps every other Service out of reach.
  - apiGroups: ['']
    resources: [services/proxy]
    resourceNames: ['https:catalogd-service:443']
    verbs: [get]
  - apiGroups: ['']
    resources: [namespaces, events, pods, services, serviceaccounts, resourcequotas, limitranges]
    verbs: [get, list, watch]
  - apiGroups: ['']
    resources: [nodes]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, replicasets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings, clusterroles, clusterrolebindings]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch]
  # For the predictions about webhooks, and about whether a Pod is admitted.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list, watch]
  # OpenShift's version, and whether its control plane is hosted.
  - apiGroups: [config.openshift.io]
    resources: [clusterversions, infrastructures]
    verbs: [get, list, watch]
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
---
# Bind it beside the viewer role.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-approver
rules:
  - apiGroups: [operators.coreos.com]
    resources: [installplans]
    verbs: [patch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
---
# Bind it beside the viewer role. Whoever may patch a ClusterExtension can make it use any service account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-extension-approver
rules:
  - apiGroups: [olm.operatorframework.io]
    resources: [clusterextensions]
    verbs: [patch]
---
# Bind it in the global catalog namespace alone: for the catalogs' edges, and the bundles that a review reads.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-catalog-reader
rules:
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources]
    verbs: [get, list, watch]
  - apiGroups: ['']
    resources: [configmaps, services]
    verbs: [get]
---
# For a team that reviews and approves its own operators. Bind it in that team's namespace alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-team
rules:
  - apiGroups: [operators.coreos.com]
    resources: [installplans]
    verbs: [get, list, watch, patch]
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources, operatorconditions]
    verbs: [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests, packagemanifests/icon]
    verbs: [get, list]
  - apiGroups: ['']
    resources: [namespaces, pods, services, serviceaccounts, resourcequotas, limitranges]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch]
  # The record of each approval, and the history.
  - apiGroups: ['']
    resources: [events]
    verbs: [get, list, watch, create]
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, list, watch, create, patch]
  # It asks OpenShift whether a Pod would be admitted, and stores nothing.
  - apiGroups: [security.openshift.io]
    resources: [podsecuritypolicysubjectreviews]
    verbs: [create]
---
# Bind it cluster-wide, beside the team role. CRDs and cluster roles belong to no namespace, so a review must see who
# else depends on them. It only reads.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-team-cluster
rules:
  - apiGroups: [operators.coreos.com]
    resources: [subscriptions, clusterserviceversions, operatorgroups]
    verbs: [get, list, watch]
  - apiGroups: [olm.operatorframework.io]
    resources: [clusterextensions]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get]
---
# Bind it beside the catalog reader, for those who run olmscope on their own machine. A catalog's edges then come
# through a port-forward. Kubernetes cannot limit that to the catalogs, so it reaches every Pod in the namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmscope-catalog-forwarder
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [list]
  - apiGroups: ['']
    resources: [pods/portforward]
    verbs: [get, create]
