import type { CrdVersion, CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { servedVersionsOf, versionsOf, type Schema } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { countOf, listOf } from '@/lib/base/text/words';
import { crdReplacements, deletedCrds, hasConversionWebhook, type CrdReplacement } from '../crd-replacements';
import { describeLoss, mergeDataLoss, summarizeLosses, type DataLoss } from '../data-loss';
import { NOT_READ, type Evidence, type ResourceList } from '../evidence';
import { canPrune, pruningSchemaOf, servedUnder } from '../pruning';
import type { PlannedBundle } from '../rollout';
import { passes, type Rule } from './prediction';

type Part = Partial<DataLoss>;

/** OLM succeeds, and the data goes: the API server prunes what a new CRD lacks, and OLM v1 deletes a dropped CRD. */
export const dataLoss: Rule = (bundle, evidence) => {
  const found = findDataLoss(bundle, evidence);
  const { losses, gaps } = found;
  if (losses.length > 0) {
    const more = gaps.length > 0 ? ` There may be more. ${gaps.join(' ')}` : '';
    const message = losses.map(describeLoss).join(' ') + more;
    return [{ outcome: 'fails', brief: summarizeLosses(losses), message, dataLoss: found }];
  }
  if (gaps.length === 0) return [passes('No stored resource loses a field, or is deleted.')];
  return gaps.map((message, index) => ({ outcome: 'not-checked', message, dataLoss: index ? undefined : found }));
};

export function findDataLoss(bundle: PlannedBundle, evidence: Evidence): DataLoss {
  const replaced = crdReplacements(bundle, evidence).flatMap((replacement): Part[] => {
    if (!replacement.known) return [{ gaps: [replacement.reason] }];
    const { existing, planned } = replacement.value;
    return planned.known
      ? prunedBy(replacement.value, planned.value, bundle)
      : [unread(existing.metadata.name, planned.reason, evidence)];
  });
  const found = mergeDataLoss([...replaced, ...deletedBy(bundle, evidence)]);
  return { ...found, gaps: [...found.gaps, ...describeStakes(found.uncheckedCrds, bundle, evidence)] };
}

/** What a new CRD takes from the resources that could be read. */
export function prunedBy({ existing, resourcesAt }: CrdReplacement, planned: Crd, bundle: PlannedBundle): Part[] {
  const crd = existing.metadata.name;
  return passagesOf(existing, planned, bundle).flatMap(([from, to]) => {
    const schema = pruningSchemaOf(planned, to);
    if (!canPrune(pruningSchemaOf(existing, from), schema)) return [];
    const list = resourcesAt(from.name);
    const losses = readIn(list).flatMap((resource) => {
      const fields = droppedFrom(schema)(resource);
      return fields.length > 0 ? [{ ...idOf(resource), crd, deleted: false, fields }] : [];
    });
    return [{ losses, ...gapIn(crd, list) }];
  });
}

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

function deletedBy(bundle: PlannedBundle, evidence: Evidence): Part[] {
  const { installedCrds, unread: reason } = bundle;
  if (!installedCrds) return [];
  if (!installedCrds.known) return [{ gaps: [installedCrds.reason] }];
  if (reason) return installedCrds.value.map((crd) => unread(crd, reason, evidence));
  return deletedCrds(bundle).map((crd) => {
    const list = storedIn(crd, evidence);
    const losses = readIn(list).map((resource) => ({ ...idOf(resource), crd, deleted: true, fields: [] }));
    return { losses, deletedCrds: [crd], ...gapIn(crd, list) };
  });
}

/** It is a gap even where this CRD has no resources, since a bundle can ship CRDs that its CSV does not list. */
function unread(crd: string, reason: string, evidence: Evidence): Part {
  const list = storedIn(crd, evidence);
  return { gaps: [reason], uncheckedCrds: list.known && list.value.length === 0 ? [] : [crd] };
}

function storedIn(crd: string, { crds, resources }: Evidence): ResourceList {
  const existing = crds.get(crd) ?? NOT_READ;
  if (!existing.known) return existing;
  if (!existing.value) return { known: true, value: [] };
  const lists = [...(resources.get(crd)?.values() ?? [])];
  return lists.find((list) => list.known) ?? lists[0] ?? NOT_READ;
}

const readIn = (list: ResourceList): KubeObject[] => (list.known ? list.value : (list.seen ?? []));

const gapIn = (crd: string, list: ResourceList): Part =>
  list.known ? {} : { gaps: [list.reason], uncheckedCrds: [crd] };

function describeStakes(crds: string[], bundle: PlannedBundle, evidence: Evidence): string[] {
  if (crds.length === 0) return [];
  const stakes = crds.map((crd) => {
    const list = storedIn(crd, evidence);
    return `${list.known ? countOf(list.value.length, 'resource') : 'the resources'} of ${crd}`;
  });
  const mayDelete = bundle.installedCrds && (bundle.unread || deletedCrds(bundle).some((crd) => crds.includes(crd)));
  const deletion = mayDelete ? ' OLM v1 deletes a CRD that the new bundle drops, with all its resources.' : '';
  return [`At stake: ${listOf(stakes, Infinity)}. A resource loses each field that its new CRD lacks.${deletion}`];
}
