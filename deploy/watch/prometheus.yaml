# For the Prometheus Operator. It is not part of the kustomization, because most clusters lack these kinds.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: olmscope-watch
  namespace: olmscope-watch
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: olmscope-watch
  podMetricsEndpoints:
    # Without honorLabels, the Pod's own namespace would replace that of each operator.
    - { port: metrics, honorLabels: true }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: olmscope-watch
  namespace: olmscope-watch
spec:
  groups:
    - name: olmscope
      rules:
        - alert: OperatorDown
          expr: olmscope_operator_up == 0
          for: 10m
          labels: { severity: critical }
          annotations:
            summary: '{{ $labels.operator }} in namespace {{ $labels.namespace }} should run, and does not. Run olmscope doctor.'
        - alert: OperatorProblem
          expr: olmscope_problems{severity="error"} > 0
          for: 15m
          labels: { severity: warning }
          annotations:
            summary: 'Namespace {{ $labels.namespace }} has the problem {{ $labels.cause }}. Run olmscope doctor.'
        - alert: OperatorUpgradeWaiting
          expr: olmscope_waiting_plans{state="open"} > 0
          for: 3d
          labels: { severity: info }
          annotations:
            summary: 'An upgrade in namespace {{ $labels.namespace }} has waited for approval for three days.'
        - alert: OperatorFarBehind
          expr: olmscope_hops_behind >= 5
          for: 1d
          labels: { severity: info }
          annotations:
            summary: '{{ $labels.package }} in namespace {{ $labels.namespace }} is {{ $value }} hops behind its head.'
        - alert: OlmscopeCannotSee
          expr: olmscope_watch_up == 0 or absent(olmscope_watch_up)
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: olmscope watch cannot read the cluster, so the other alerts are out of date.
        - alert: OlmscopeWebhookFailing
          expr: increase(olmscope_webhook_events_total{outcome="failed"}[1h]) > 0
          labels: { severity: warning }
          annotations:
            summary: olmscope watch has given up an event that its webhook did not take.
