import { countOf } from '@/lib/base/text/words';
import type { CrdReview, CrdVersions, FieldChange } from './crds';
import type { UpgradeResult } from './review';

export function labelOf({ outcome, findings }: UpgradeResult): string {
  const failure = findings.some(({ stopsOlm }) => stopsOlm) ? 'Will fail' : 'Found';
  return { fails: failure, 'not-checked': 'Not checked', passes: 'Passed' }[outcome];
}

export function describeVersions({ before, after }: CrdReview): string | undefined {
  const [old, now] = [before, after].map(
    (versions: CrdVersions | undefined) =>
      versions && `serves ${versions.served.join(', ') || 'nothing'}, stores ${versions.storage ?? 'nothing'}`,
  );
  return old && now && old !== now ? `${old} → ${now}` : (now ?? old);
}

export function describeImpact({ change, isDeleted, resources, affected, notChecked }: CrdReview): string | undefined {
  if (change === 'added' || change === 'unchanged') return undefined;
  if (resources === undefined)
    return `${change === 'not-checked' ? 'Not checked' : 'Resources not counted'}. ${notChecked}`;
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

export function describePredecessor(csv: string | undefined, phase: string): string {
  return `${csv} is ${phase}. OLM starts its successor only once it has Succeeded.`;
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
