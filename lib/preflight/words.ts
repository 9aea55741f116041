import { countOf, listOf } from '@/lib/base/text/words';
import type { CrdReview, CrdVersions, FieldChange } from './crds';
import { rowsOf } from './grant-rows';
import { unreadIn, type BundleChanges } from './review';

/** What some bundles change, in a few lines. */
export function describeChanges(bundles: BundleChanges[]): string[] {
  const [gained, lost] = [
    bundles.flatMap((each) => each.permissions.gained),
    bundles.flatMap((each) => each.permissions.lost),
  ];
  const crds = bundles.flatMap((each) => each.crds);
  const workloads = bundles.flatMap((each) => (each.workloads.known ? each.workloads.value : []));
  const kinds = (verb: string, wanted: CrdReview['change']): string | false => {
    const names = [...new Set(crds.flatMap(({ change, kind, name }) => (change === wanted ? (kind ?? name) : [])))];
    return names.length > 0 && `${verb} the ${names.length > 1 ? 'CRDs' : 'CRD'} ${listOf(names, 4)}.`;
  };
  const added = (topics: string[], word: string, words?: string): string[] => {
    const count = workloads.filter(({ topic, after }) => topics.includes(topic) && after !== undefined).length;
    return count > 0 ? [countOf(count, word, words)] : [];
  };
  const resources = listOf([...new Set(rowsOf(gained).flatMap((row) => row.resources))], 4);
  const risks = listOf([...new Set(gained.flatMap(({ dangers }) => dangers))], Infinity);
  const brought = [
    ...added(['Image', 'Related image'], 'new image'),
    ...added(['Webhook'], 'new or changed webhook'),
    ...added(['API service'], 'new API service'),
    ...added(['Dependency'], 'new dependency', 'new dependencies'),
  ];
  const lines = [
    gained.length > 0 &&
      `It gains ${countOf(gained.length, 'permission')}, on ${resources}.${risks && ` Dangerous: ${risks}.`}`,
    lost.length > 0 && `It gives up ${countOf(lost.length, 'permission')}.`,
    kinds('It adds', 'added'),
    kinds('It changes', 'changed'),
    kinds('It drops', 'removed'),
  ].filter((line) => line !== false);
  const isWhole =
    bundles.every(({ permissions }) => permissions.notChecked.length === 0) &&
    !crds.some(({ change }) => change === 'not-checked');
  const rest = bundles.some(unreadIn)
    ? [
        `${lines.length + brought.length > 0 ? 'What else' : 'What'} it changes is unknown, since not all its manifests were read.`,
      ]
    : lines.length === 0 && isWhole && bundles.length > 0
      ? ['It changes no permission and no CRD.']
      : [];
  return [...lines, ...(brought.length > 0 ? [`It brings ${listOf(brought)}.`] : []), ...rest];
}

/** A digest, cut to the twelve digits that tell it apart. */
export function shortenDigests(text: string): string {
  return text.replace(/(sha256:[0-9a-f]{12})[0-9a-f]{52}/g, '$1…');
}

export function describeVersions({ before, after }: CrdReview): string | undefined {
  const [old, now] = [before, after].map(
    (versions: CrdVersions | undefined) =>
      versions && `serves ${versions.served.join(', ') || 'nothing'}, stores ${versions.storage ?? 'nothing'}`,
  );
  return old && now && old !== now ? `${old} → ${now}` : (now ?? old);
}

export function describeImpact({ change, isDeleted, resources, affected }: CrdReview): string | undefined {
  if (change === 'added' || change === 'unchanged') return undefined;
  if (resources === undefined) return change === 'not-checked' ? 'Not checked.' : 'Its resources could not be counted.';
  if (isDeleted) return `OLM v1 deletes the CRD and ${countOf(resources, 'resource')}.`;
  if (change === 'removed') return `The CRD and ${countOf(resources, 'resource')} stay, with no operator behind them.`;
  return resources === 0
    ? 'No resources exist.'
    : `${affected} of ${countOf(resources, 'existing resource')} affected.`;
}

export function describeFieldChange({ change, detail, affected }: FieldChange): string {
  const what = {
    added: 'added',
    removed: 'removed',
    retyped: 'retyped',
    required: 'newly required',
    constrained: 'validation changed',
  }[change];
  const users = affected
    ? `; ${change === 'required' ? 'missing from' : 'used by'} ${countOf(affected, 'resource')}`
    : '';
  return `${what}${detail ? ` (${detail})` : ''}${users}`;
}

const MOST_ADDED_FIELDS = 10;

/** A large CRD can gain hundreds of fields. Those harm nothing, so they come last and only they are cut short. */
export function abridgeFields({ fields }: CrdReview): { fields: CrdReview['fields']; rest?: string } {
  const added = fields.filter(({ change }) => change === 'added');
  const more = added.length - MOST_ADDED_FIELDS;
  return {
    fields: [...fields.filter(({ change }) => change !== 'added'), ...added.slice(0, MOST_ADDED_FIELDS)],
    rest: more > 0 ? `It gains ${countOf(more, 'more field')}.` : undefined,
  };
}
