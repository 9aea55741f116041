import { findingsOf } from '@/lib/base/check/check';
import { isFailure } from '@/lib/base/errors';
import { findPackage } from '@/lib/catalog/model';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import type { PinsCheck } from '@/lib/features/pins/check';
import type { ManifestFacts } from '@/lib/features/pins/facts';
import manifests from '@/lib/preflight/checks/manifests';
import { describeHarm, gapsOf } from '@/lib/preflight/review';
import { contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { readCatalogReview, readRouteReview } from '@/server/features/approvals/route-review';
import type { Session } from '@/server/session/session';

export interface RaisedPins extends PinsCheck {
  reviews: RouteReview[];
}

/** Reviews the route from what runs to each pin or, where nothing runs yet, from the first bundle that OLM installs. */
export async function reviewRaisedPins(session: Session, all: ManifestFacts[]): Promise<RaisedPins> {
  const raised: RaisedPins = { findings: [], unchecked: [], reviews: [] };
  for (const facts of all) {
    const { subject, installed, bundles, obstacles } = facts;
    const [from, to] = [installed ?? bundles[0]?.version, bundles.at(-1)?.version];
    if (!from || !to || from === to || obstacles.some((each) => 'summary' in each && each.severity !== 'warning'))
      continue;
    const review = await readReview(session, facts, from, to).catch((error: unknown) => {
      if (!isFailure(error)) throw error;
      const reason = `The route of ${subject.name} to ${to} was not reviewed. ${error.message}`;
      // With no cluster, a route that spans several catalogs is the resolver's to judge alone.
      if (installed) raised.unchecked.push({ rule: 'unknown-route', reason, subject });
    });
    if (!review?.net) continue;
    const isWanted = session.bundles.pullIfAllowed !== undefined;
    const hasBundles = review.hops.some(({ unread }) => !unread);
    if (!installed && !hasBundles && !isWanted) continue;
    raised.reviews.push(review);
    for (const finding of findingsOf(review.net.checks).filter(({ severity }) => severity !== 'info')) {
      const { rule, severity, advice, evidence, harms } = finding;
      const summary = harms ? describeHarm(finding) : finding.summary;
      raised.findings.push({ rule, severity, subject, summary, advice, evidence, repairs: [] });
    }
    for (const gap of gapsOf(review.net.checks).filter(({ rule }) => hasBundles || rule === manifests.rule)) {
      // Most catalogs hold no manifests, so their lack is a gap only where they were asked for.
      const isOutOfReach = gap.rule === manifests.rule && !isWanted;
      const reason = `The route of ${subject.name} to ${to} was not fully reviewed. ${gap.reason}`;
      raised.unchecked.push({ ...gap, reason, subject, ...(isOutOfReach && { isOutOfReach }) });
    }
  }
  return raised;
}

async function readReview(
  session: Session,
  { subject, installed, subscription, pkg, channels }: ManifestFacts,
  from: string,
  to: string,
): Promise<RouteReview | undefined> {
  const channel = channels?.length === 1 ? channels[0]!.name : undefined;
  if (installed && !subscription)
    return readRouteReview(session, { namespace: EXTENSION_NAMESPACE, name: subject.name!, to, channel });
  const state = await session.state();
  const running = installed && subscription?.counterpart?.metadata;
  const catalog = subscription && subscribedCatalog(subscription.object);
  if (running && catalog && contentsOf(state, catalog))
    return readRouteReview(session, { namespace: running.namespace!, name: running.name, to, channel, catalog });
  const holder = Object.keys(state.catalogs)
    .map(catalogIdOfKey)
    .find((id) => pkg && contentsOf(state, id) && findPackage(contentsOf(state, id)!, pkg.name) === pkg);
  return holder && pkg && readCatalogReview(session, holder, pkg, { from, to, channel });
}
