import { Failure } from '@/lib/base/errors';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { afterGoingBack, goBackChange, previousMoveOf, type GoBackOffer } from '@/lib/features/approvals/go-back';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { withComeback } from '@/server/changes/comeback';
import { requestFor } from '@/server/changes/unblocked-plans';
import { DRY_RUN_RULES, preflight } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { requireKnown, requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

/** An operator's page asks on every change, so the offer leaves the dry runs to the change itself. */
export async function readGoBackOffer(session: Session, namespace: string, name: string): Promise<GoBackOffer> {
  const state = await session.state();
  const previous = previousMoveOf(state, requireObject(state, 'subscriptions', namespace, name));
  if (!previous) return {};
  const { refusal } = await build(session, { namespace, name, csv: previous.replaces }, DRY_RUN_RULES);
  return { to: { csv: previous.replaces, version: previous.from ?? previous.replaces }, refusal };
}

interface GoBackRequest {
  namespace: string;
  name: string;
  csv: string;
}

export function buildGoBack(session: Session, request: GoBackRequest): Promise<Change> {
  return build(freshSession(session), request);
}

async function build(session: Session, { namespace, name, csv }: GoBackRequest, skips?: string[]): Promise<Change> {
  const state = await stateWithCatalogs(session, namespace);
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  requireKnown(state, ['csvs', 'installPlans'], namespace);
  const previous = previousMoveOf(state, subscription);
  if (previous?.replaces !== csv) {
    throw new Failure('conflict', `The last upgrade of ${name} did not start from ${csv}, so it cannot go back there.`);
  }
  const { after } = afterGoingBack(state, subscription, { csv, version: previous.from ?? csv });
  const bundles = [
    { csv, package: subscription.spec?.name, catalog: subscribedCatalog(subscription) },
    ...(after.forecast.steps[0] ?? []).filter(({ bundle }) => bundle !== csv).map(requestFor),
  ];
  const deletesFirst = operatorOf(state, subscription).csvs.map(({ metadata }) => metadata.name);
  const checked = await preflight(session, { namespace, bundles, deletesFirst, skips });
  const change = withDataLoss(goBackChange(state, subscription, checked), [checked], name);
  return withComeback(session, change, {
    ...{ before: namespaceModel(state, namespace), after, csv, bundles, preflight: checked },
    ...{ action: 'go-back', fresh: !skips },
  });
}
