import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { countOf, listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { findBundle, findChannel, findPackage, type Bundle } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { csvOfBundle, withCsv, withoutCsv, withSubscription } from '@/lib/resolver/v0/edit';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { ResolvedBundle } from '@/lib/resolver/v0/result';
import { routeOf, type SubscriptionRoute } from '@/lib/resolver/v0/route';
import { contentsOf, findManifest, subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { namespaceModel, type NamespaceModel } from '@/lib/state/namespace-model';
import type { Move } from '@/lib/state/plan';

/** Where one hop lies on the operator's way through its channel. */
export interface Journey {
  channel?: string;
  ahead: Fact<
    Pick<SubscriptionRoute, 'end' | 'message'> & {
      hops: Pick<ResolvedBundle, 'bundle' | 'version' | 'channel' | 'via'>[];
    }
  >;
  /** The channel's versions between the installed one and the planned one. */
  skipped: string[];
  deprecations: string[];
}

export function journeyOf(state: ClusterState, namespace: string, move: Move): Journey {
  const subscription = findObject(state.subscriptions, namespace, move.subscription);
  const catalog = subscription ? subscribedCatalog(subscription) : move.catalog;
  if (!catalog) return { ahead: unknown('Nothing names its catalog.'), skipped: [], deprecations: [] };

  const contents = contentsOf(state, catalog);
  const pkg = contents && findPackage(contents, move.package);
  const listing = findManifest(state, catalog, move.package)?.status;
  const channel = subscription ? subscription.spec?.channel : (pkg ?? listing)?.defaultChannel;
  const listed = listing?.channels?.find(({ name }) => name === channel);

  const versions = pkg
    ? channelsFollowed(pkg, channel).flatMap(({ entries }) => entries.map(({ name }) => findBundle(pkg, name)?.version))
    : (listed?.entries ?? []).map(({ version }) => version);
  const isBetween = (version: string | undefined): version is string =>
    Boolean(move.from && version) &&
    compareVersionText(move.from, version) < 0 &&
    compareVersionText(version, move.to) < 0;

  const entry = listed?.entries?.find(({ name }) => name === move.csv);
  const deprecations = [
    [`Package ${move.package}`, pkg?.deprecation ?? listing?.deprecation?.message],
    [`Channel ${channel}`, (pkg && findChannel(pkg, channel)?.deprecation) ?? listed?.deprecation?.message],
    [`Version ${move.to}`, (pkg && findBundle(pkg, move.csv)?.deprecation) ?? entry?.deprecation?.message],
  ].flatMap(([what, message]) => (message === undefined ? [] : [`${what} is deprecated: ${message.trim()}`]));

  return {
    channel,
    ahead: routeAfter(namespaceModel(state, namespace), move, pkg && findBundle(pkg, move.csv)),
    skipped: [...new Set(versions.filter(isBetween))].sort(compareVersionText),
    deprecations,
  };
}

/** The forecast from where the move leads. For a plan that OLM would not write today, that is a forecast of its own. */
function routeAfter(model: NamespaceModel, move: Move, bundle: Bundle | undefined): Journey['ahead'] {
  const planned = model.forecast.steps[0]?.find((each) => each.bundle === move.csv);
  const subscription = model.input.subscriptions.find(({ name }) => name === move.subscription);
  const summarize = ({ hops, end, message }: SubscriptionRoute, done: number): Journey['ahead'] =>
    end === 'unknown' && hops.length <= done
      ? unknown(message)
      : known({
          hops: hops.slice(done).map(({ bundle, version, channel, via }) => ({ bundle, version, channel, via })),
          end,
          message,
        });
  if (planned) return summarize(routeOf(model.forecast, planned.subscription), 1);
  if (!subscription || !bundle)
    return unknown(model.forecast.ending || `No catalog that can be read offers ${move.csv}.`);
  const installed = withCsv(withoutCsv(model.input, move.replaces ?? ''), csvOfBundle(subscription.package, bundle));
  return summarize(
    routeOf(forecast(withSubscription(installed, { ...subscription, installedCsv: move.csv })), subscription.name),
    0,
  );
}

export function describeAhead({ ahead }: Journey): string {
  if (!ahead.known) return `The route ahead is unknown. ${ahead.reason}`;
  const { hops, message } = ahead.value;
  if (hops.length === 0) return message;
  const versions = hops.map(({ version }) => version);
  const shown = versions.length > 8 ? [...versions.slice(0, 5), '…', ...versions.slice(-2)] : versions;
  return `${countOf(hops.length, 'more hop')} after this one: ${shown.join(' → ')}. ${message}`;
}

export function describeSkipped({ skipped }: Journey): string | undefined {
  return skipped.length > 0 ? `It skips ${listOf(skipped, 8)}.` : undefined;
}
