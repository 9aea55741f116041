import { unknown, type Unknown } from '@/lib/base/check/fact';
import { findingId } from '@/lib/base/check/finding';
import { valueAt } from '@/lib/base/documents/paths';
import { groupBy } from '@/lib/base/group-by';
import type { CustomResourceDefinition as Crd, RoleBinding } from '@/lib/base/kube/builtin';
import { isRecord } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion as Csv } from '@/lib/base/kube/olm';
import { formatPath, servedVersionsOf, type Schema } from '@/lib/base/kube/schema';
import { memoize, memoizeAll } from '@/lib/base/memoize';
import { digestOf } from '@/lib/base/text/digest';
import { compareText, countOf, listOf } from '@/lib/base/text/words';
import { ownersOverwrittenBy } from '@/lib/state/crd-ownership';
import { isCopy } from '@/lib/state/csv';
import { describeOperator } from '@/lib/state/operator';
import { objectKey } from '../cluster-facts';
import { crdReplacements, hasConversionWebhook, plannedCrds, type CrdReplacement } from '../crd-replacements';
import { comparedVersions } from '../crds';
import { mergeLosses, type Loss } from '../data-loss';
import { operatorIdOf, stepsOfKind } from '../rollout';
import { diffSchemas } from '../schema-diff';
import { bundleCheck, passes, type BundleFacts, type Seen } from '../upgrade-check';
import dataLoss, { prunedBy } from './data-loss';

const MAX_NAMED = 5;

/** What befalls each namespace. Plans that do the same share one, so that many plans cost no more than their number. */
type Harms = Map<string, string[]>;

/** Harm, or why there may be harm that cannot be seen. */
type Effect = Harms | Unknown;

interface CrdUser {
  csv: Csv;
  version?: string;
}

const harmsOf = (harms: { namespace: string; reason: string }[]): Harms =>
  new Map(
    [...groupBy(harms, ({ namespace }) => namespace)].map(([name, own]) => [name, own.map(({ reason }) => reason)]),
  );
const namespacesIn = memoizeAll((): { sorted?: string[] } => ({}));
const digestOfHarms = memoize((harms: Harms) => digestOf(JSON.stringify([...harms])));

/** CRDs and cluster roles belong to the whole cluster, so what one namespace installs can change them under another. */
export default bundleCheck({
  rule: 'affects-others',
  title: 'Harms another namespace',
  about:
    "It takes a field, a served version or a conversion webhook from a CRD that others use, overwrites another OLM's CRD, or takes a role from another service account.",
  severity: 'error',
  advice: 'Agree it with the owners of that namespace, or upgrade their operator first.',
  // Before an extension's first install, another owner is an ownership conflict.
  appliesTo: ({ bundle }) => !bundle.extension || bundle.move.replaces !== undefined,
  run: (facts) => {
    const { bundle, cluster } = facts;
    const replacements = crdReplacements(bundle, cluster);
    // An extension's resources are its own wherever they are.
    const pruned = replacements.flatMap((each) => (each.known && !bundle.extension ? prunings(each.value, facts) : []));
    const otherOlm = effectsOnOtherOwners(facts);
    const effects = [
      ...otherOlm,
      ...pruned,
      ...replacements.flatMap((each) => (each.known ? effectsOfCrd(each.value, facts) : each)),
      effectOfBindings(facts),
    ];
    // An operator of the other OLM is a neighbour even in the same namespace.
    const reaches = (harms: Harms, namespace: string): boolean =>
      harms.has(namespace) && (namespace !== bundle.namespace || otherOlm.includes(harms));
    const all = effects.filter((effect) => effect instanceof Map).filter(({ size }) => size > 0);
    const touched = (namespacesIn(all).sorted ??= [...new Set(all.flatMap((harms) => [...harms.keys()]))].sort(
      compareText,
    ));
    const isHomeSpared =
      all.some((harms) => harms.has(bundle.namespace)) && !all.some((harms) => reaches(harms, bundle.namespace));
    const harmed = touched.slice(0, MAX_NAMED + 1).filter((name) => !isHomeSpared || name !== bundle.namespace);

    const loss = findingId({ rule: dataLoss.rule, subject: { package: bundle.move.package, bundle: bundle.move.csv } });
    const named = harmed.slice(0, MAX_NAMED).map((namespace): Seen => {
      const own = all.filter((harms) => reaches(harms, namespace));
      const summary = [...new Set(own.flatMap((harms) => harms.get(namespace)!))].join(' ');
      const causedBy = own.every((harms) => pruned.includes(harms)) ? loss : undefined;
      return { subject: { namespace }, summary, harms: 1, causedBy };
    });
    const rest = touched.length - Number(isHomeSpared) - MAX_NAMED;
    const counted = (): Seen => ({
      subject: {},
      summary: `It harms ${countOf(rest, 'more namespace')}.`,
      harms: rest,
      digest: all.map(digestOfHarms).join(),
    });
    return [
      ...named,
      ...(rest > 0 ? [counted()] : []),
      ...effects.filter((effect): effect is Unknown => !(effect instanceof Map)),
      passes('No other namespace depends on what it changes.'),
    ];
  },
});

/** Neither OLM minds the other's CRDs, so each would go on writing its own version over the other's. */
function effectsOnOtherOwners({ bundle, cluster }: BundleFacts): Effect[] {
  const written = [...plannedCrds(bundle).keys()].flatMap((name) => cluster.ownership?.get(name) ?? []);
  const claims = written.map((ownership) => ({
    crd: ownership.name,
    ...ownersOverwrittenBy(ownership, operatorIdOf(bundle)),
  }));
  const taken = claims.flatMap(({ crd, operators }) => operators.map((owner) => ({ crd, owner })));
  const harms = [...groupBy(taken, ({ owner }) => owner)].map(([owner, own]) => {
    const crds = own.map(({ crd }) => crd);
    const reason = `It overwrites ${listOf(crds, 3)}, which ${own.length > 1 ? 'belong' : 'belongs'} to ${describeOperator(owner)}.`;
    return { namespace: owner.namespace, reason };
  });
  return [
    harmsOf(harms),
    ...claims.flatMap(({ gap }) => (gap ? unknown(`Another operator may own its CRDs. ${gap}`) : [])),
  ];
}

function prunings(replacement: CrdReplacement, { bundle }: BundleFacts): Effect[] {
  if (!replacement.planned.known) return [];
  const parts = prunedBy(replacement, replacement.planned.value, bundle);
  return [harmsOfLosses(mergeLosses(parts)), ...parts.flatMap(({ gaps = [] }) => gaps)];
}

/** `losses` are those of one CRD. */
const harmsOfLosses = memoize((losses: Loss[]) =>
  harmsOf(
    [...groupBy(losses, ({ namespace }) => namespace)].flatMap(([namespace, own]) => {
      const fields = listOf([...new Set(own.flatMap((loss) => loss.fields))]);
      const reason = `The API server drops ${fields} from ${own[0]!.kind} ${listOf(own.map(({ name }) => name))}.`;
      return namespace ? [{ namespace, reason }] : [];
    }),
  ),
);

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
const harmsByBundle = memoizeAll(() => new Map<string, Harms>());

function effectsOfCrd({ existing, planned }: CrdReplacement, { bundle, cluster }: BundleFacts): Effect[] {
  const { csv: arriving } = bundle.move;
  const users: CrdUser[] = usersByCrd(cluster.csvs.items).get(existing.metadata.name) ?? [];
  const providers = cluster.otherProviders.get(arriving);
  const contested = new Set((providers?.known ? providers.value : []).map(({ group }) => group.metadata.namespace));
  const contests = harmsOf(
    (bundle.extension || contested.size === 0 ? [] : users)
      .filter(({ csv }) => contested.has(csv.metadata.namespace))
      .map(({ csv }) => ({
        namespace: csv.metadata.namespace ?? '',
        reason: `${arriving} overwrites the CRDs that ${csv.metadata.name} runs on, and then fails, because both would manage the same resources.`,
      })),
  );
  if (!planned.known) {
    const neighbours = users.filter(({ csv }) => csv.metadata.namespace !== bundle.namespace);
    const sharers = listOf([
      ...new Set(neighbours.map(({ csv }) => `${csv.metadata.name} in ${csv.metadata.namespace}`)),
    ]);
    const shared = sharers && `It overwrites CRDs that are in use by ${sharers}, and how they change is unknown. `;
    return [contests, { ...planned, reason: shared + planned.reason }];
  }

  const served = servedVersionsOf(planned.value).map((version) => version.name);
  const unserved = servedVersionsOf(existing).flatMap((version) => (served.includes(version.name) ? [] : version.name));
  const lossy = comparedVersions(existing, planned.value)
    .map((version) => ({ ...version, removed: removedFields(version.before, version.after) }))
    .filter(({ removed, name: version, readAt }) => {
      // Between two versions it is the webhook that decides what is kept.
      return removed.length > 0 && (version === readAt || !hasConversionWebhook(planned.value));
    });
  const harmTo = ({ csv: { metadata }, version = '' }: CrdUser): Parameters<typeof harmsOf>[0] => {
    const removed = lossy.find(({ readAt }) => readAt === version)?.removed;
    const harm = unserved.includes(version)
      ? `stops serving ${version}, which ${metadata.name} needs`
      : removed && `loses ${listOf(removed)}, which ${metadata.name} may rely on`;
    // A neighbour that runs this very bundle gets the CRD that it was built for.
    if (!harm || metadata.name === arriving) return [];
    return [{ namespace: metadata.namespace ?? '', reason: `The CRD ${existing.metadata.name} ${harm}.` }];
  };
  const toOperators = harmsByBundle([existing, planned.value, users]);
  if (!toOperators.has(arriving)) toOperators.set(arriving, harmsOf(users.flatMap(harmTo)));
  const { gap } = cluster.csvs;
  return [
    contests,
    toOperators.get(arriving)!,
    effectOnConversion(existing, planned.value),
    ...(gap && lossy.length + unserved.length > 0 ? [unknown(gap)] : []),
  ];
}

function removedFields(before: Schema, after: Schema): string[] {
  return diffSchemas(before, after).flatMap(({ change, path }) => (change === 'removed' ? formatPath(path) : []));
}

function effectOnConversion(existing: Crd, planned: Crd): Harms {
  const serviceOf = (crd: Crd): unknown => valueAt(crd, ['spec', 'conversion', 'webhook', 'clientConfig', 'service']);
  const [before, after] = [serviceOf(existing), serviceOf(planned)];
  if (!isRecord(before) || typeof before.namespace !== 'string') return new Map();
  if (isRecord(after) && after.namespace === before.namespace && after.name === before.name) return new Map();
  const reason = `The CRD ${existing.metadata.name} stops using the conversion webhook ${String(before.name)}.`;
  return harmsOf([{ namespace: before.namespace, reason }]);
}

/** OLM v0 overwrites a ClusterRoleBinding of the same name, which takes the role from whoever it named before. */
function effectOfBindings({ bundle, cluster }: BundleFacts): Harms {
  return harmsOf(
    stepsOfKind(bundle.extension ? [] : bundle.steps, 'ClusterRoleBinding').flatMap(({ kind, name, manifest }) => {
      const existing = cluster.objects.get(objectKey(kind, name));
      if (!manifest.known || !existing?.known) return [];
      const { subjects: kept = [] } = manifest.value as RoleBinding;
      const { subjects = [], roleRef } = (existing.value ?? {}) as Partial<RoleBinding>;
      return subjects.flatMap(({ namespace, name: account }) => {
        if (!namespace || kept.some((each) => each.namespace === namespace && each.name === account)) return [];
        const reason = `ServiceAccount ${account} loses the role ${roleRef?.name}, because the ClusterRoleBinding ${name} is overwritten.`;
        return [{ namespace, reason }];
      });
    }),
  );
}
