import type { Unknown } from '@/lib/base/check/fact';
import type { CrdVersion, CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { servedVersionsOf, versionsOf, type Schema } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { digestOf } from '@/lib/base/text/digest';
import { countOf, listOf } from '@/lib/base/text/words';
import { crdReplacements, deletedCrds, hasConversionWebhook, type CrdReplacement } from '../crd-replacements';
import { describeLoss, mergeDataLoss, summarizeLosses, type DataLoss, type Loss } from '../data-loss';
import { NOT_READ, type ClusterFacts, type ResourceList } from '../cluster-facts';
import { canPrune, pruningSchemaOf, servedUnder } from '../pruning';
import { unreadManifests, type PlannedBundle } from '../rollout';
import { bundleCheck, passes } from '../upgrade-check';

const MAX_NAMED = 5;

type Part = Partial<Omit<DataLoss, 'gaps'>> & { gaps?: Unknown[] };

/** OLM succeeds, and the data goes: the API server prunes what a new CRD lacks, and OLM v1 deletes a dropped CRD. */
export default bundleCheck({
  rule: 'data-loss',
  title: 'Data is lost',
  about: 'OLM succeeds, and a stored resource [loses a field or is deleted](approvals.md#lost-data).',
  severity: 'error',
  advice: 'Download a backup, and move the values to their new place first.',
  run: ({ bundle, cluster }) => {
    const { dataLoss, gaps } = findDataLoss(bundle, cluster);
    const { losses } = dataLoss;
    if (losses.length === 0) return [...gaps, passes('No stored resource loses a field, or is deleted.')];
    const rest = losses.length - MAX_NAMED;
    const more = rest > 0 ? [`Data is lost in ${countOf(rest, 'more resource')}.`] : [];
    const summary = [...losses.slice(0, MAX_NAMED).map(describeLoss), ...more].join(' ');
    return [{ subject: {}, summary, brief: summarizeLosses(losses), digest: digestOfLosses(losses) }, ...gaps];
  },
});

const digestOfLosses = memoize((losses: Loss[]) => digestOf(losses.map(describeLoss).join()));

export function findDataLoss(bundle: PlannedBundle, cluster: ClusterFacts): { dataLoss: DataLoss; gaps: Unknown[] } {
  const replaced = crdReplacements(bundle, cluster).flatMap((replacement): Part[] => {
    if (!replacement.known) return [{ gaps: [replacement] }];
    const { existing, planned } = replacement.value;
    return planned.known
      ? prunedBy(replacement.value, planned.value, bundle)
      : [unread(existing.metadata.name, planned, cluster)];
  });
  const parts = [...replaced, ...deletedBy(bundle, cluster)];
  const found = mergeDataLoss(parts.map(({ gaps, ...part }) => part));
  const blind = parts.flatMap(({ gaps = [] }) => gaps);
  const stakes = describeStakes(found.uncheckedCrds, bundle, cluster).map((reason) => ({ ...blind[0]!, reason }));
  const gaps = [...blind, ...stakes];
  return { dataLoss: { ...found, gaps: [...new Set(gaps.map(({ reason }) => reason))] }, gaps };
}

/** What a new CRD takes from the resources that could be read. */
export function prunedBy({ existing, resourcesAt }: CrdReplacement, planned: Crd, bundle: PlannedBundle): Part[] {
  const crd = existing.metadata.name;
  return passagesOf(existing, planned, bundle).flatMap(([from, to]) => {
    const schema = pruningSchemaOf(planned, to);
    if (!canPrune(pruningSchemaOf(existing, from), schema)) return [];
    const list = resourcesAt(from.name);
    return [{ losses: lossesUnder(planned)(schema)(readIn(list)), ...gapIn(crd, list) }];
  });
}

/** Many plans install the same bundle, and all of them get the same array. */
const lossesUnder = memoize(({ metadata: { name: crd } }: Crd) =>
  memoize((schema: Schema) =>
    memoize((resources: KubeObject[]) =>
      resources.flatMap((resource): Loss[] => {
        const fields = droppedFrom(schema)(resource);
        return fields.length > 0 ? [{ ...idOf(resource), crd, deleted: false, fields }] : [];
      }),
    ),
  ),
);

const droppedFrom = memoize((schema: Schema) =>
  memoize((resource: KubeObject) => servedUnder(schema, resource).dropped),
);

/**
 * Each version at which a resource can be read today, with a version of the new CRD that then prunes it. With no
 * webhook to convert it, what is stored must also pass the new storage version, and the one that the operator writes.
 */
function passagesOf(existing: Crd, planned: Crd, { next }: PlannedBundle): [CrdVersion, CrdVersion][] {
  const { name } = existing.metadata;
  const spec = next.known ? next.value.spec : undefined;
  const isConverted =
    hasConversionWebhook(planned) || spec?.webhookdefinitions?.some((hook) => hook.conversionCRDs?.includes(name));
  const written = (spec?.customresourcedefinitions?.owned ?? []).filter((api) => api.name === name);
  const served = servedVersionsOf(existing);
  const stored = served.find(({ storage }) => storage) ?? served[0];
  // A CSV may list every version that it ever had, and then says nothing of the one that it writes.
  const isWritten = (version: CrdVersion): boolean => written.length === 1 && written[0]!.version === version.name;
  return served.flatMap((from) =>
    versionsOf(planned).flatMap((to): [CrdVersion, CrdVersion][] => {
      const isSame = to.name === from.name && (to.served || from === stored);
      const isNext = from === stored && !isConverted && (to.storage || isWritten(to));
      return isSame || isNext ? [[from, to]] : [];
    }),
  );
}

function deletedBy(bundle: PlannedBundle, cluster: ClusterFacts): Part[] {
  const { installedCrds, unread: reason } = bundle;
  if (!installedCrds) return [];
  if (!installedCrds.known) return [{ gaps: [installedCrds] }];
  if (reason) return installedCrds.value.map((crd) => unread(crd, unreadManifests(reason), cluster));
  return deletedCrds(bundle).map((crd) => {
    const list = storedIn(crd, cluster);
    const losses = readIn(list).map((resource) => ({ ...idOf(resource), crd, deleted: true, fields: [] }));
    return { losses, deletedCrds: [crd], ...gapIn(crd, list) };
  });
}

/** It is a gap even where this CRD has no resources, since a bundle can ship CRDs that its CSV does not list. */
function unread(crd: string, gap: Unknown, cluster: ClusterFacts): Part {
  const list = storedIn(crd, cluster);
  return { gaps: [gap], uncheckedCrds: list.known && list.value.length === 0 ? [] : [crd] };
}

function storedIn(crd: string, { crds, resources }: ClusterFacts): ResourceList {
  const existing = crds.get(crd) ?? NOT_READ;
  if (!existing.known) return existing;
  if (!existing.value) return { known: true, value: [] };
  const lists = [...(resources.get(crd)?.values() ?? [])];
  return lists.find((list) => list.known) ?? lists[0] ?? NOT_READ;
}

const readIn = (list: ResourceList): KubeObject[] => (list.known ? list.value : (list.seen ?? []));

const gapIn = (crd: string, list: ResourceList): Part => (list.known ? {} : { gaps: [list], uncheckedCrds: [crd] });

function describeStakes(crds: string[], bundle: PlannedBundle, cluster: ClusterFacts): string[] {
  if (crds.length === 0) return [];
  const stakes = crds.map((crd) => {
    const list = storedIn(crd, cluster);
    return `${list.known ? countOf(list.value.length, 'resource') : 'the resources'} of ${crd}`;
  });
  const mayDelete = bundle.installedCrds && (bundle.unread || deletedCrds(bundle).some((crd) => crds.includes(crd)));
  const deletion = mayDelete ? ' OLM v1 deletes a CRD that the new bundle drops, with all its resources.' : '';
  return [`At stake: ${listOf(stakes, Infinity)}. A resource loses each field that its new CRD lacks.${deletion}`];
}
