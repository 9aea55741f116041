import { Failure } from '@/lib/base/errors';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { afterGoingBack, goBackChange, previousMoveOf } from '@/lib/features/approvals/go-back';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import type { OperatorId } from '@/lib/state/operator';
import { withComeback } from '@/server/changes/comeback';
import { bundleRequestOf } from '@/server/changes/unblocked-plans';
import { DRY_RUN_RULES, preflight } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { requireKnown, requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

export async function buildReinstall(
  cached: Session,
  { namespace, name }: OperatorId,
  { isOffer = false } = {},
): Promise<Change> {
  const session = isOffer ? cached : freshSession(cached);
  const skips = isOffer ? DRY_RUN_RULES : undefined;
  const state = await stateWithCatalogs(session, namespace);
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  requireKnown(state, ['csvs', 'installPlans'], namespace);
  const previous = previousMoveOf(state, subscription);
  if (!previous) throw new Failure('not-found', `No plan says from which version ${name} was upgraded.`);
  const csv = previous.replaces;
  const { after } = afterGoingBack(state, subscription, { csv, version: previous.from ?? csv });
  const bundles = [
    { csv, package: subscription.spec?.name, catalog: subscribedCatalog(subscription) },
    ...(after.forecast.steps[0] ?? []).filter(({ bundle }) => bundle !== csv).map(bundleRequestOf),
  ];
  const deletesFirst = operatorOf(state, subscription).csvs.map(({ metadata }) => metadata.name);
  const checked = await preflight(session, { namespace, bundles, deletesFirst, skips });
  const change = withDataLoss(goBackChange(state, subscription, checked), [checked], name);
  return withComeback(session, change, {
    ...{ before: namespaceModel(state, namespace), after, csv, bundles, preflight: checked },
    ...{ action: 'go-back', fresh: !skips },
  });
}
