{{/* Applies the values that every workload takes to its Pod template. */}}
{{- define "olmscope.workload" }}
  {{- $spec := .pod.spec }}
  {{- $container := first $spec.containers }}
  {{- with .root.Values.image }}
    {{- $repository := required "Set image.repository to the image that you built and pushed." .repository }}
    {{- $_ := set $container "image" (print $repository ":" (default $.root.Chart.AppVersion .tag)) }}
    {{- range .pullSecrets }}
      {{- include "olmscope.add" (list $spec "imagePullSecrets" (dict "name" .)) }}
    {{- end }}
  {{- end }}
  {{- with .root.Values.pullFrom }}
    {{- range . }}
      {{- include "olmscope.add" (list $container "args" (print "--pull-from=" .)) }}
    {{- end }}
    {{- /* The rest of the file system is read-only. */}}
    {{- include "olmscope.mount" (list $spec "cache" (dict "emptyDir" dict) "OLMSCOPE_CACHE_DIR" "") }}
    {{- with $.root.Values.pullSecret }}
      {{- $secret := dict "secret" (dict "secretName" .) }}
      {{- include "olmscope.mount" (list $spec "pull-secret" $secret "REGISTRY_AUTH_FILE" "/.dockerconfigjson") }}
    {{- end }}
    {{- with $.root.Values.pullCaConfigMap }}
      {{- include "olmscope.mount" (list $spec "pull-ca" (dict "configMap" (dict "name" .)) "SSL_CERT_DIR" "") }}
    {{- end }}
  {{- else }}
    {{- if or .root.Values.pullSecret .root.Values.pullCaConfigMap }}
      {{- fail "pullSecret and pullCaConfigMap are for the registries of pullFrom, which lists none." }}
    {{- end }}
  {{- end }}
  {{- range .values.extraArgs }}
    {{- include "olmscope.add" (list $container "args" .) }}
  {{- end }}
  {{- range $variable := .values.env }}
    {{- /* A second variable of one name would be refused, so it takes the place of the first. */}}
    {{- $others := list }}
    {{- range $container.env }}
      {{- if ne .name $variable.name }}
        {{- $others = append $others . }}
      {{- end }}
    {{- end }}
    {{- $_ := set $container "env" (append $others $variable) }}
  {{- end }}
  {{- $_ := mergeOverwrite $container (pick .values "resources") }}
  {{- $_ := mergeOverwrite $spec (pick .values "nodeSelector" "tolerations" "affinity") }}
  {{- with .values.podAnnotations }}
    {{- $_ := mergeOverwrite $.pod (dict "metadata" (dict "annotations" .)) }}
  {{- end }}
{{- end }}

{{/* Takes a Pod's spec, a volume's name and source, and a variable to set to its folder, with what to add to that. */}}
{{- define "olmscope.mount" }}
  {{- $spec := index . 0 }}
  {{- $name := index . 1 }}
  {{- $container := first $spec.containers }}
  {{- include "olmscope.add" (list $spec "volumes" (set (index . 2) "name" $name)) }}
  {{- include "olmscope.add" (list $container "volumeMounts" (dict "name" $name "mountPath" (print "/" $name))) }}
  {{- include "olmscope.add" (list $container "env" (dict "name" (index . 3) "value" (print "/" $name (index . 4)))) }}
{{- end }}

{{/* Takes an object, the name of a list in it that may be absent, and the items to add to that list. */}}
{{- define "olmscope.add" }}
  {{- $object := index . 0 }}
  {{- $key := index . 1 }}
  {{- $_ := set $object $key (concat (get $object $key | default list) (slice . 2)) }}
{{- end }}
