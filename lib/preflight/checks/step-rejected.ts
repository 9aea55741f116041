import { unknown } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { versionsOf } from '@/lib/base/kube/schema';
import { listOf } from '@/lib/base/text/words';
import { describeFallback, dryRunKey } from '../dry-run';
import { NOT_READ, objectKey, type ClusterFacts } from '../cluster-facts';
import { immutableChanges, mayMeetImmutableField } from '../immutable-fields';
import { unreadSteps, type ResolvedStep } from '../rollout';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

export default bundleCheck({
  rule: 'step-rejected',
  title: 'API server rejects a step',
  about: "The API server refuses one of the bundle's objects, as when an immutable field changes.",
  severity: 'error',
  advice: 'Remove or change what refuses it, such as the object that it would overwrite.',
  under: 'v0',
  run: ({ bundle, cluster }) => {
    const observations = bundle.steps.map((step) => judgeStep(step, cluster));
    const unasked = bundle.steps.filter((_, index) => !observations[index]);
    const [first] = unasked;
    const fallback = first && describeFallback(cluster.dryRuns.get(dryRunKey(first.csv, first.kind, first.name)));
    const which =
      unasked.length < bundle.steps.length ? `${listOf([...new Set(unasked.map(({ kind }) => kind))])}: ` : '';
    return [
      ...unreadSteps(bundle),
      ...observations.filter((observation) => observation !== undefined),
      ...(fallback ? [passes(`${which}No immutable field changes. ${fallback}`)] : []),
    ];
  },
});

/** Nothing where there was no dry run, and the rules find no fault. */
function judgeStep({ csv, kind, name, origin, manifest }: ResolvedStep, cluster: ClusterFacts): Seen | undefined {
  if (!manifest.known) return manifest;
  const refused = (why: string): Seen =>
    fails(`the API server refuses ${kind} ${name}`, `The API server refuses ${kind} ${name}: ${why}`, { kind, name });
  const dryRun = cluster.dryRuns.get(dryRunKey(csv, kind, name));
  if (dryRun?.outcome === 'rejected') return refused(dryRun.message);
  if (dryRun?.outcome === 'unanswered') return unknown(`A dry run got no answer. ${dryRun.message}`);
  if (dryRun?.outcome === 'accepted') return passes('The API server accepted the steps that were sent as a dry run.');

  const isCrd = kind === 'CustomResourceDefinition';
  const fault = isCrd ? crdFault(manifest.value) : undefined;
  if (fault) return refused(fault);
  // What OLM derives from a CSV is named after its contents, so it overwrites nothing that differs.
  if (origin === 'csv' || !mayMeetImmutableField(manifest.value)) return undefined;
  const existing = (isCrd ? cluster.crds.get(name) : cluster.objects.get(objectKey(kind, name))) ?? NOT_READ;
  if (!existing.known) return unknown(`What ${kind} ${name} overwrites is unknown. ${existing.reason}`);
  const changes = existing.value ? immutableChanges(existing.value, manifest.value) : [];
  return changes.length > 0 ? refused(`the bundle changes ${listOf(changes)}, which is immutable.`) : undefined;
}

function crdFault(object: KubeObject): string | undefined {
  const crd = object as Crd;
  const expected = `${crd.spec?.names?.plural}.${crd.spec?.group}`;
  if (crd.metadata.name !== expected) return `its name must be ${expected}.`;
  const stored = versionsOf(crd).filter(({ storage }) => storage).length;
  return stored === 1 ? undefined : `it marks ${stored} versions as the storage version, and must mark one.`;
}
