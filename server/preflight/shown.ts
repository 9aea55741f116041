import { createHash } from 'node:crypto';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import type { ShownPlan } from '@/lib/features/approvals/view';

/** The fingerprint covers all that OLM would install, and leaves out the steps' statuses. */
export const shownOf = memoize(({ metadata, spec, status }: InstallPlan): ShownPlan => {
  const steps = (status?.plan ?? []).map(({ resolving, optional, resource: step = {} }) => [
    ...[resolving, Boolean(optional), step.group ?? '', step.version, step.kind, step.name],
    ...[step.sourceNamespace, step.sourceName, step.manifest],
  ]);
  const lookups = (status?.bundleLookups ?? []).map(({ identifier, path }) => [identifier, path]);
  const content = JSON.stringify([spec?.clusterServiceVersionNames, steps, lookups]);
  const fingerprint = createHash('sha256').update(content).digest('hex');
  return { namespace: metadata.namespace ?? '', name: metadata.name, uid: metadata.uid ?? '', fingerprint };
});
