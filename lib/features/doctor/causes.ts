import type { Severity } from '@/lib/base/check/finding';

export interface CauseFacts {
  title: string;
  severity: Severity;
  /** OLM resolves a namespace as one, so this stops every Subscription there. */
  stopsResolution?: boolean;
}

/** In root order: a cause can bring about those below it, and is listed before them. */
export const CAUSES = {
  'olm-incomplete': { title: 'OLM is incomplete', severity: 'error' },
  'package-server-down': { title: 'Package server down', severity: 'error' },
  'no-operator-group': { title: 'No OperatorGroup', severity: 'error', stopsResolution: true },
  'multiple-operator-groups': { title: 'Several OperatorGroups', severity: 'error', stopsResolution: true },
  'no-target-namespaces': { title: 'OperatorGroup selects no namespace', severity: 'error' },
  'static-operator-group': { title: 'OperatorGroup does not list the API', severity: 'error' },
  'catalog-unreachable': { title: 'Catalog unreachable', severity: 'error', stopsResolution: true },
  'conversion-webhook-down': { title: 'Conversion webhook down', severity: 'error' },
  'crd-stored-version': { title: 'CRD drops a stored version', severity: 'error' },
  'crd-schema-conflict': { title: 'CRD rejects existing resources', severity: 'error' },
  'missing-api': { title: 'Missing API', severity: 'error' },
  'unsupported-kind': { title: 'Bundle ships an unsupported kind', severity: 'error' },
  'step-rejected': { title: 'API server rejects a step', severity: 'error' },
  'plan-too-large': { title: 'Plan too large to store', severity: 'error', stopsResolution: true },
  'install-forbidden': { title: 'Install forbidden', severity: 'error' },
  'unsupported-install-mode': { title: 'Unsupported install mode', severity: 'error' },
  'api-conflict': { title: 'API provided twice', severity: 'error' },
  'crd-owner-conflict': { title: 'CRD owned by another CSV', severity: 'error' },
  'api-no-longer-served': { title: 'API version no longer served', severity: 'error' },
  'invalid-webhook': { title: 'Invalid webhook', severity: 'error' },
  'invalid-subscription-config': { title: 'Invalid Subscription config', severity: 'error' },
  'immutable-selector': { title: 'Deployment selector changed', severity: 'error' },
  'not-upgradeable': { title: 'Operator refuses the upgrade', severity: 'error' },
  'requirements-not-met': { title: 'Requirements not met', severity: 'error' },
  'operator-not-ready': { title: 'Operator not ready', severity: 'error' },
  'unknown-catalog': { title: 'Unknown catalog', severity: 'error', stopsResolution: true },
  'unknown-package': { title: 'Unknown package', severity: 'error', stopsResolution: true },
  'unknown-channel': { title: 'Unknown channel', severity: 'error', stopsResolution: true },
  'unknown-starting-csv': { title: 'Unknown starting CSV', severity: 'error', stopsResolution: true },
  'broken-catalog-entry': { title: 'Catalog entry cannot be used', severity: 'error', stopsResolution: true },
  'duplicate-subscription': { title: 'Package subscribed to twice', severity: 'error', stopsResolution: true },
  'orphaned-csv': { title: 'Orphaned CSV', severity: 'error', stopsResolution: true },
  'dependency-conflict': { title: 'Dependency conflict', severity: 'error', stopsResolution: true },
  'missing-dependency': { title: 'Missing dependency', severity: 'error', stopsResolution: true },
  'csv-deleted': { title: 'CSV deleted', severity: 'error' },
  'generating-plan-deleted': { title: 'Generating plan deleted', severity: 'error', stopsResolution: true },
  'bundle-unpack-failed': { title: 'Bundle cannot be unpacked', severity: 'error', stopsResolution: true },
  'unfinished-move': { title: 'Move to OLM v1 unfinished', severity: 'error' },
  'unknown-version': { title: 'No version in the range', severity: 'error' },
  'no-upgrade-edge': { title: 'No upgrade edge', severity: 'error' },
  'ambiguous-catalog': { title: 'Catalogs tie', severity: 'error' },
  'unsupported-bundle': { title: 'Bundle unsupported by OLM v1', severity: 'error' },
  'installer-missing': { title: 'Installer account missing', severity: 'error' },
  'crd-upgrade-unsafe': { title: 'CRD fails the safety check', severity: 'error' },
  'ownership-conflict': { title: 'Object has another owner', severity: 'error' },
  'stuck-finalizer': { title: 'Deletion stuck on a finalizer', severity: 'error' },
  unknown: { title: 'Unrecognised failure', severity: 'error' },
  'unfinished-reinstall': { title: 'Reinstall unfinished', severity: 'error' },
  'crd-safety-off': { title: 'CRD safety check is off', severity: 'warning' },
  'awaiting-retry': { title: 'Still Failed', severity: 'warning' },
  'catalog-update-stuck': { title: 'Catalog update stuck', severity: 'warning' },
  'superseded-plan': { title: 'Superseded plan', severity: 'warning' },
  'stale-plan': { title: 'Stale plan', severity: 'warning' },
  'ignored-plan': { title: 'Ignored plan', severity: 'warning' },
  'held-back': { title: 'Upgrade held back', severity: 'warning' },
  'dead-end': { title: 'No way forward', severity: 'warning' },
  'held-by-manual-sibling': { title: 'Held by a Manual neighbour', severity: 'warning' },
  deprecated: { title: 'Deprecated', severity: 'warning' },
  'leftover-condition': { title: 'Leftover condition', severity: 'info' },
  'catalog-never-polled': { title: 'Catalog never polled', severity: 'info' },
  'obsolete-object': { title: 'Obsolete object', severity: 'info' },
} satisfies Record<string, CauseFacts>;

export type Cause = keyof typeof CAUSES;

export const factsOfCause = (cause: Cause): CauseFacts => CAUSES[cause];

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];
const ROOT_ORDER = new Map(Object.keys(CAUSES).map((cause, index) => [cause, index]));

export function compareByRoot(a: { cause: Cause; severity: Severity }, b: typeof a): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    ROOT_ORDER.get(a.cause)! - ROOT_ORDER.get(b.cause)!
  );
}
