import { valueAt } from '@/lib/base/documents/paths';
import { groupBy } from '@/lib/base/group-by';
import type { CustomResourceDefinition as Crd, RoleBinding } from '@/lib/base/kube/builtin';
import { isRecord } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion as Csv } from '@/lib/base/kube/olm';
import { formatPath, servedVersionsOf, type Schema } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { compareText, listOf } from '@/lib/base/text/words';
import { isCopy } from '@/lib/state/csv';
import { crdReplacements, hasConversionWebhook, plannedCrds, type CrdReplacement } from './crd-replacements';
import { comparedVersions } from './crds';
import { mergeDataLoss, type Loss } from './data-loss';
import { objectKey, type Evidence } from './evidence';
import { reviewOtherOwners } from './other-owners';
import { prunedBy } from './predictions/data-loss';
import { stepsOfKind, type PlannedBundle } from './rollout';
import { diffSchemas } from './schema-diff';

/** Another namespace whose operators or resources a rollout would harm. */
export interface Affected {
  namespace: string;
  reason: string;
}

/** Harm, or a reason why there may be harm that cannot be seen. */
type Effect = Affected | { gap: string };

/** CRDs and cluster roles belong to the whole cluster, so what one namespace installs can change them under another. */
export function reviewAffects(
  bundles: PlannedBundle[],
  evidence: Evidence,
): { affects: Affected[]; affectsNotChecked: string[] } {
  const effects = bundles.flatMap((bundle) => [
    ...effectsOnExtensions(bundle, evidence),
    ...[
      ...crdReplacements(bundle, evidence).flatMap((replacement) =>
        replacement.known ? effectsOfCrd(replacement.value, bundle, evidence) : [{ gap: replacement.reason }],
      ),
      ...effectsOfBindings(bundle, evidence),
    ].filter((effect) => 'gap' in effect || effect.namespace !== bundle.namespace),
  ]);
  const harms = effects.filter((effect) => 'namespace' in effect);
  return {
    affects: [...groupBy(harms, ({ namespace }) => namespace)]
      .map(([namespace, own]) => ({ namespace, reason: [...new Set(own.map(({ reason }) => reason))].join(' ') }))
      .sort((a, b) => compareText(a.namespace, b.namespace)),
    affectsNotChecked: [...new Set(effects.flatMap((effect) => ('gap' in effect ? effect.gap : [])))],
  };
}

/** An extension is a neighbour even where it runs in the same namespace. */
function effectsOnExtensions(bundle: PlannedBundle, { ownership }: Evidence): Effect[] {
  const written = [...plannedCrds(bundle).keys()].flatMap((name) => ownership?.get(name) ?? []);
  const writer = { generation: 'v0', namespace: bundle.namespace, name: bundle.move.csv } as const;
  const { affects, affectsNotChecked } = reviewOtherOwners(writer, written);
  return [...affects, ...affectsNotChecked.map((gap) => ({ gap }))];
}

const usersByCrd = memoize((csvs: Csv[]) =>
  groupBy(
    csvs
      .filter((csv) => !isCopy(csv))
      .flatMap((csv) => {
        const { owned = [], required = [] } = csv.spec?.customresourcedefinitions ?? {};
        return [...owned, ...required].map((api) => ({ csv, crd: api.name, version: api.version }));
      }),
    ({ crd }) => crd,
  ),
);

function effectsOfCrd(replacement: CrdReplacement, bundle: PlannedBundle, evidence: Evidence): Effect[] {
  const { existing, planned } = replacement;
  const { name } = existing.metadata;
  const users = (usersByCrd(evidence.csvs.items).get(name) ?? []).filter(
    ({ csv }) => csv.metadata.namespace !== bundle.namespace,
  );
  const rivals = evidence.rivals.get(bundle.move.csv);
  const contested = (rivals?.known ? rivals.value : []).map(({ group }) => group.metadata.namespace);
  const contests = users
    .filter(({ csv }) => contested.includes(csv.metadata.namespace))
    .map(({ csv }) => ({
      namespace: csv.metadata.namespace ?? '',
      reason: `${bundle.move.csv} overwrites the CRDs that ${csv.metadata.name} runs on, and then fails, because both would manage the same resources.`,
    }));
  if (!planned.known) {
    const sharers = listOf([...new Set(users.map(({ csv }) => `${csv.metadata.name} in ${csv.metadata.namespace}`))]);
    const shared = sharers && `It overwrites CRDs that are in use by ${sharers}, and how they change is unknown. `;
    return [...contests, { gap: shared + planned.reason }];
  }

  const served = servedVersionsOf(planned.value).map((version) => version.name);
  const unserved = servedVersionsOf(existing).flatMap((version) => (served.includes(version.name) ? [] : version.name));
  const lossy = comparedVersions(existing, planned.value)
    .map((version) => ({ ...version, removed: removedFields(version.before, version.after) }))
    .filter(({ removed, name: version, readAt }) => {
      // Between two versions it is the webhook that decides what is kept.
      return removed.length > 0 && (version === readAt || !hasConversionWebhook(planned.value));
    });
  // A neighbour that runs this very bundle gets the CRD that it was built for.
  const others = users.filter(({ csv }) => csv.metadata.name !== bundle.move.csv);
  const toOperators = others.flatMap(({ csv: { metadata }, version = '' }) => {
    const removed = lossy.find(({ readAt }) => readAt === version)?.removed;
    const harm = unserved.includes(version)
      ? `stops serving ${version}, which ${metadata.name} needs`
      : removed && `loses ${listOf(removed)}, which ${metadata.name} may rely on`;
    return harm ? [{ namespace: metadata.namespace ?? '', reason: `The CRD ${name} ${harm}.` }] : [];
  });
  const { losses, gaps } = mergeDataLoss(prunedBy(replacement, planned.value, bundle));
  const toResources = [...harmsOf(losses), ...gaps.map((gap) => ({ gap }))];
  const { gap } = evidence.csvs;
  const unseen = gap && lossy.length + unserved.length > 0 ? [{ gap }] : [];
  return [...toResources, ...contests, ...toOperators, ...effectOnConversion(existing, planned.value), ...unseen];
}

function removedFields(before: Schema, after: Schema): string[] {
  return diffSchemas(before, after).flatMap(({ change, path }) => (change === 'removed' ? formatPath(path) : []));
}

/** The harms that say nothing but what these losses say. */
export function harmsOfLossAlone(affects: Affected[], losses: Loss[]): Set<Affected> {
  const told = [...groupBy(losses, ({ crd }) => crd).values()].flatMap(harmsOf);
  const byNamespace = groupBy(told, ({ namespace }) => namespace);
  const restOf = ({ namespace, reason }: Affected): string =>
    (byNamespace.get(namespace) ?? []).reduce((rest, each) => rest.replace(each.reason, ''), reason);
  return new Set(affects.filter((harm) => !restOf(harm).trim()));
}

/** `losses` are those of one CRD. */
function harmsOf(losses: Loss[]): Affected[] {
  return [...groupBy(losses, ({ namespace }) => namespace)].flatMap(([namespace, own]) => {
    const fields = listOf([...new Set(own.flatMap((loss) => loss.fields))]);
    const reason = `The API server drops ${fields} from ${own[0]!.kind} ${listOf(own.map(({ name }) => name))}.`;
    return namespace ? [{ namespace, reason }] : [];
  });
}

function effectOnConversion(existing: Crd, planned: Crd): Effect[] {
  const serviceOf = (crd: Crd): unknown => valueAt(crd, ['spec', 'conversion', 'webhook', 'clientConfig', 'service']);
  const [before, after] = [serviceOf(existing), serviceOf(planned)];
  if (!isRecord(before) || typeof before.namespace !== 'string') return [];
  if (isRecord(after) && after.namespace === before.namespace && after.name === before.name) return [];
  const reason = `The CRD ${existing.metadata.name} stops using the conversion webhook ${String(before.name)}.`;
  return [{ namespace: before.namespace, reason }];
}

/** OLM overwrites a ClusterRoleBinding of the same name, which takes the role from whoever it named before. */
function effectsOfBindings({ steps }: PlannedBundle, { objects }: Evidence): Effect[] {
  return stepsOfKind(steps, 'ClusterRoleBinding').flatMap(({ kind, name, manifest }) => {
    const existing = objects.get(objectKey(kind, name));
    if (!manifest.known || !existing?.known) return [];
    const { subjects: kept = [] } = manifest.value as RoleBinding;
    const { subjects = [], roleRef } = (existing.value ?? {}) as Partial<RoleBinding>;
    return subjects.flatMap(({ namespace, name: account }) => {
      if (!namespace || kept.some((each) => each.namespace === namespace && each.name === account)) return [];
      const reason = `ServiceAccount ${account} loses the role ${roleRef?.name}, because the ClusterRoleBinding ${name} is overwritten.`;
      return [{ namespace, reason }];
    });
  });
}
