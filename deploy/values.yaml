image:
  # Required: the image that you built and pushed.
  repository: ''
  # The chart's appVersion, where it is empty.
  tag: ''
  pullSecrets: []

# Each namespace that has a subscribed CatalogSource. The approver and watch get a Role there.
# On OpenShift it is openshift-marketplace.
catalogNamespaces: [olm]

# Registries, or paths in them, from which bundle images may be read. A review of an OLM v1 extension needs this.
pullFrom: []
# For those registries: a Secret of type kubernetes.io/dockerconfigjson, and a ConfigMap whose keys hold CAs in PEM.
pullSecret: ''
pullCaConfigMap: ''

# The dashboard, the approver and watch each also take extraArgs, env, resources, podAnnotations, nodeSelector,
# tolerations and affinity.

dashboard:
  enabled: true
  replicas: 2
  # The address that people open. This one suits `kubectl port-forward`.
  publicUrl: http://localhost:7750
  # An Ingress for the host and path of publicUrl.
  ingress:
    enabled: false
    className: ''
    annotations: {}
    tlsSecret: ''
  # Signs people in with the OIDC issuer that the API server trusts.
  oauth2Proxy:
    enabled: false
    image: quay.io/oauth2-proxy/oauth2-proxy:v7.15.1
    issuerUrl: ''
    clientId: ''
    # A Secret with the keys client-secret and cookie-secret.
    secret: olmscope-proxy
    extraArgs: []
  # Signs people in with OpenShift's OAuth server, and adds a Route.
  openshiftProxy:
    enabled: false
    # Required: the oauth-proxy image of your OpenShift release.
    image: ''
    # The name of an OAuthClient.
    clientId: olmscope
    # A Secret with the keys client-secret and cookie-secret.
    secret: olmscope-proxy
    extraArgs: []

# Runs `olmscope pins approve`.
approver:
  enabled: false
  # watch is a Deployment that keeps running, and hook is a Job for Argo CD to run in each sync.
  mode: watch

# Runs `olmscope watch`. It posts to the URL in the key webhook-url of the Secret olmscope-watch, where that exists.
watch:
  enabled: false
  # Serves /metrics on port 9464, to anyone who can reach the Pod.
  metrics: false
  # Also adds a PodMonitor and alert rules. It needs the CRDs of the Prometheus Operator.
  prometheus: false

# A role that may send dry runs, and an admission policy that refuses its holders the real writes. It needs
# Kubernetes 1.30. The approver is bound to it, and so are these groups.
dryRuns:
  enabled: false
  groups: []
