import { isKnownByName } from '../applied-api';
import { unreadSteps } from '../rollout';
import { bundleCheck, fails, passes } from '../upgrade-check';

/** Mirrors `isSupported`. OLM goes by the kind alone, whatever its group. */
const SUPPORTED_KINDS = new Set([
  ...['PrometheusRule', 'ServiceMonitor', 'PodDisruptionBudget', 'PriorityClass', 'VerticalPodAutoscaler'],
  ...['NetworkPolicy', 'ConsoleYAMLSample', 'ConsoleQuickStart', 'ConsoleCLIDownload', 'ConsoleLink', 'ConsolePlugin'],
  'BundleSecret',
]);

export function isInstallableKind(kind: string): boolean {
  return isKnownByName(kind) || SUPPORTED_KINDS.has(kind);
}

export default bundleCheck({
  rule: 'unsupported-kind',
  title: 'Bundle ships an unsupported kind',
  about: 'The bundle ships a kind that OLM does not install.',
  severity: 'error',
  advice: "Choose another version, and tell the operator's authors.",
  run: ({ bundle }) => [
    ...unreadSteps(bundle),
    ...bundle.steps.map(({ kind, name }) =>
      isInstallableKind(kind)
        ? passes('OLM installs every kind in the bundle.')
        : fails(
            `OLM does not install a ${kind}`,
            `The bundle ships ${kind} ${name}, a kind that OLM does not install.`,
            { kind, name },
          ),
    ),
  ],
});
