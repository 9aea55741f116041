import { countOf } from '@/lib/base/text/words';
import { whyUnread } from '@/lib/resolver/v0/options';
import type { Forecast, Outcome, ResolvedBundle } from '@/lib/resolver/v0/result';
import { describeBundle, describePlanned } from '@/lib/resolver/v0/sentences';
import type { NamespaceModel } from '@/lib/state/namespace-model';

export interface NamespaceReport extends Omit<Forecast, 'ending'> {
  namespace: string;
}

/**
 * A gate reads the outcome alone, so it also answers for what the forecast supposes: that OLM resolves here at all, and
 * that it can read each visible catalog, even one that no plan draws on.
 */
export function reportOf({ namespace, forecast, input, obstacle }: NamespaceModel): NamespaceReport {
  const { ending, ...report } = forecast;
  const unread = input.catalogs.find(({ contents }) => !contents);
  const stopped = (outcome: Outcome, reason: string): NamespaceReport => ({
    namespace,
    ...report,
    outcome,
    steps: [],
    alternatives: [],
    explanation: ending === reason ? reason : `${reason} Apart from that: ${forecast.explanation}`,
  });
  if (obstacle?.kind === 'operator-group') return stopped('conflict', obstacle.message);
  if (forecast.outcome === 'conflict' && forecast.steps.length === 0) return { namespace, ...report };
  if (obstacle) return stopped('unknown', obstacle.message);
  return unread && forecast.outcome !== 'unknown' ? stopped('unknown', whyUnread(unread)) : { namespace, ...report };
}

function describeOrigin(planned: ResolvedBundle): string {
  const [dependent] = planned.requiredBy;
  const reason = planned.isNewDependency && dependent ? `, for ${describeBundle(dependent)}` : '';
  return `${describePlanned(planned)} (${planned.channel} of ${planned.catalog}${reason})`;
}

export function formatReports(reports: NamespaceReport[]): string[] {
  if (reports.length === 0) return ['There is no Subscription, so OLM has nothing to resolve.'];
  const isQuiet = ({ outcome, steps, blocked }: NamespaceReport): boolean =>
    outcome === 'settled' && steps.length + blocked.length === 0;
  const sections = reports
    .filter((report) => !isQuiet(report))
    .map(({ namespace, outcome, steps, blocked, explanation }) => {
      const plans = steps.flatMap((plan, index) =>
        plan.map((planned, line) => `  ${(line === 0 ? `Plan ${index + 1}` : '').padEnd(9)}${describeOrigin(planned)}`),
      );
      const detours = blocked.filter(({ instead }) => instead).map(({ message }) => `  ${message}`);
      return [`${namespace}: ${outcome}`, ...plans, ...detours, `  ${explanation}`];
    });
  const quiet = reports.filter(isQuiet).length;
  if (quiet > 0) sections.push([`OLM has nothing to install or upgrade in ${countOf(quiet, 'namespace')}.`]);
  return sections.flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}
