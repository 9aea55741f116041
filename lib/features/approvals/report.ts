import { groupBy } from '@/lib/base/group-by';
import { harmsIn, reasonsNotChecked, type UpgradeResult } from '@/lib/preflight/review';

export function affectsOf(checks: UpgradeResult[]): {
  affects: { namespace: string; reason: string }[];
  affectsMore: number;
  affectsNotChecked: string[];
} {
  const harms = groupBy(harmsIn(checks), ({ subject }) => subject.namespace);
  return {
    affects: [...harms].flatMap(([namespace, own]) =>
      namespace ? { namespace, reason: own.map(({ summary }) => summary).join(' ') } : [],
    ),
    affectsMore: Math.max(0, ...(harms.get(undefined) ?? []).map((rest) => rest.harms!)),
    affectsNotChecked: reasonsNotChecked(checks, 'affects-others'),
  };
}
