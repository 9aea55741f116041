import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { Facts } from '@/components/ui/facts';
import { ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { countOf, listOf } from '@/lib/base/text/words';
import type { InstallView } from '@/lib/features/install/view';
import { describePlanned } from '@/lib/resolver/v0/sentences';
import { describeTargets } from '@/lib/state/install-modes';

const MAX_PLANS_SHOWN = 5;

const TONES = { error: 'bad', warning: 'warn', info: 'neutral' } as const;

const DEPENDENCY_BADGES = {
  added: <Badge tone="info">OLM adds</Badge>,
  installed: <Badge tone="ok">Installed</Badge>,
  'needs-upgrade': <Badge tone="warn">OLM moves to</Badge>,
  missing: <Badge tone="bad">Missing</Badge>,
};

export function InstallReview({ view }: { view: InstallView }): ReactNode {
  const { version, namespace, targets, isNewNamespace, group, subscriptionName, apis, dependencies, plans, findings } =
    view;
  const gaps = [...new Set(view.unchecked.map(({ reason }) => reason))];
  return (
    <>
      <Facts
        facts={[
          ['Installs', <Mono key="version">{version}</Mono>],
          ['Runs in', `${namespace}${isNewNamespace ? ' (new)' : ''}`],
          ['Watches', describeTargets(targets)],
          ['OperatorGroup', group ? `${group} (exists)` : `${namespace} (new)`],
          ['Subscription', `${subscriptionName} (new)`],
          ['Adds the kinds', listOf(apis, 8)],
          ['Dependencies', dependencies ? <Dependencies dependencies={dependencies} /> : 'not known'],
        ]}
      />
      {plans.length > 0 && <Plans plans={plans} waits={view.waitsForApproval} />}
      {findings.map(({ severity, summary, advice, subject: { kind, namespace, name } }) => (
        <Notice key={summary} tone={TONES[severity]}>
          {summary} {severity === 'error' && advice}{' '}
          {kind && name && <ObjectLink id={{ kind, namespace, name }} withKind />}
        </Notice>
      ))}
      {gaps.length > 0 && (
        <details className="text-muted">
          <summary>{countOf(new Set(view.unchecked.map(({ rule }) => rule)).size, 'check')} could not run</summary>
          <ul className="mt-1 list-disc pl-5 wrap-anywhere">
            {gaps.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function Plans({ plans, waits }: { plans: InstallView['plans']; waits: boolean }): ReactNode {
  return (
    <section aria-label="Plans to come">
      <h3 className="font-medium">
        Plans to come{' '}
        <span className="text-xs font-normal text-muted">
          {waits ? 'Each waits for approval' : 'Each runs by itself'}
        </span>
      </h3>
      <ol className="list-decimal pl-5 wrap-anywhere marker:text-muted">
        {plans.slice(0, MAX_PLANS_SHOWN).map(({ caused, due }, index) => (
          <li key={index}>
            {listOf(
              [...caused.map(describePlanned), ...due.map((planned) => `${describePlanned(planned)} (due anyway)`)],
              Infinity,
            )}
          </li>
        ))}
      </ol>
      {plans.length > MAX_PLANS_SHOWN && (
        <p className="text-muted">{countOf(plans.length - MAX_PLANS_SHOWN, 'further plan')} after these.</p>
      )}
    </section>
  );
}

function Dependencies({ dependencies }: { dependencies: NonNullable<InstallView['dependencies']> }): ReactNode {
  if (dependencies.length === 0) return 'none';
  return (
    <ul aria-label="Expected dependencies" className="flex flex-col gap-1.5">
      {dependencies.map(({ status, need, provider, from }, index) => (
        <li key={index}>
          {DEPENDENCY_BADGES[status]} {provider && <Mono>{provider}</Mono>}
          <div className="text-xs text-muted">
            {need}.{from && ` Expected from ${from}.`}
          </div>
        </li>
      ))}
    </ul>
  );
}
