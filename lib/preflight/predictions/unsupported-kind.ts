import { isKnownByName } from '../applied-api';
import { fails, passes, unreadSteps, type Rule } from './prediction';

/** Mirrors `isSupported`. OLM goes by the kind alone, whatever its group. */
const SUPPORTED_KINDS = new Set([
  ...['PrometheusRule', 'ServiceMonitor', 'PodDisruptionBudget', 'PriorityClass', 'VerticalPodAutoscaler'],
  ...['NetworkPolicy', 'ConsoleYAMLSample', 'ConsoleQuickStart', 'ConsoleCLIDownload', 'ConsoleLink', 'ConsolePlugin'],
  'BundleSecret',
]);

export function isInstallableKind(kind: string): boolean {
  return isKnownByName(kind) || SUPPORTED_KINDS.has(kind);
}

export const unsupportedKind: Rule = (bundle) => [
  ...unreadSteps(bundle),
  ...bundle.steps.map(({ kind, name }) =>
    isInstallableKind(kind)
      ? passes('OLM installs every kind in the bundle.')
      : fails(`OLM does not install a ${kind}`, `The bundle ships ${kind} ${name}, a kind that OLM does not install.`),
  ),
];
