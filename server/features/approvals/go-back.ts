import { Failure } from '@/lib/base/errors';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { afterGoingBack, goBackChange, previousMoveOf, type GoBackOffer } from '@/lib/features/approvals/go-back';
import { WAY_BACK_CAUSES } from '@/lib/features/approvals/way-back';
import type { Cause } from '@/lib/preflight/predictions/causes';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { withComeback } from '@/server/changes/comeback';
import { requestFor } from '@/server/changes/unblocked-plans';
import { preflight } from '@/server/preflight/preflight';
import { forgetReads } from '@/server/preflight/reads';
import { requireKnown, requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

/** An operator's page asks on every change, so the offer leaves the dry runs to the change itself. */
export async function readGoBackOffer(session: Session, namespace: string, name: string): Promise<GoBackOffer> {
  const state = await session.state();
  const previous = previousMoveOf(state, requireObject(state, 'subscriptions', namespace, name));
  if (!previous) return {};
  const { refusal } = await build(session, { namespace, name, csv: previous.replaces }, WAY_BACK_CAUSES);
  return { to: { csv: previous.replaces, version: previous.from ?? previous.replaces }, refusal };
}

interface GoBackRequest {
  namespace: string;
  name: string;
  csv: string;
}

export function buildGoBack(session: Session, request: GoBackRequest): Promise<Change> {
  forgetReads(session);
  return build(session, request);
}

async function build(session: Session, { namespace, name, csv }: GoBackRequest, causes?: Cause[]): Promise<Change> {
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
  const checked = await preflight(session, { namespace, bundles, deletesFirst, causes });
  const change = withDataLoss(goBackChange(state, subscription, checked), checked.checks, name);
  return withComeback(session, change, {
    ...{ before: namespaceModel(state, namespace), after, csv, bundles, preflight: checked },
    ...{ action: 'go-back', fresh: !causes },
  });
}
