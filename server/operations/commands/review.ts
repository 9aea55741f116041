import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { countOf, listOf } from '@/lib/base/text/words';
import { findPackage } from '@/lib/catalog/model';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { affectsOf, checksToJson, findingsToJson } from '@/lib/features/approvals/report';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import { ticketOf } from '@/lib/features/approvals/ticket';
import { lossesIn, type Loss } from '@/lib/preflight/data-loss';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { failuresIn, gapsOf, rulesIn, unreadIn, type BundleReview } from '@/lib/preflight/review';
import { catalogIdOf } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { addressOf, csvsOf, operatorOfPackage, operatorsOfPackage, type Operator } from '@/lib/state/operator';
import { readBackup } from '@/server/features/approvals/backup';
import { names, readCatalogReview, readRouteReview } from '@/server/features/approvals/route-review';
import type { Session } from '@/server/session/session';
import { command, type Caller, type CommonInput } from '../command';
import { flag, formatFlag, requiredFlag, rightReply, toggle } from '../fields';
import { saveBackup } from '../save-backup';
import { formatRouteReview, tallyPredictions } from './format-review';

const input = z.object({
  package: requiredFlag('<name>', 'the package to review'),
  from: flag('<version>', 'where to start, by default at what is installed; needed with --catalog alone'),
  to: flag('<version>', 'where to stop, by default where the route ends'),
  channel: flag('<name>', 'follow this channel'),
  backup: flag('<file>', "also save the operator's Subscription and custom resources to a new file", { isLocal: true }),
  format: formatFlag(['text', 'markdown', 'json'], 'markdown gives a change ticket'),
  verbose: toggle('also print every passed check, permission, field and image', { isLocal: true }),
  readOnly: toggle('send no dry run, and predict by rules alone', { isLocal: true }),
});

type ReviewOptions = z.output<typeof input> & CommonInput;

const texts = z.array(z.string());
const changesReply = z.object({
  gained: z.array(rightReply).nullable(),
  lost: z.array(rightReply).nullable(),
  crds: z.object({ added: texts, removed: texts, changed: texts }).nullable(),
  images: texts.nullable(),
  willFail: texts,
});
const reviewReply = changesReply.extend({
  hops: z.array(changesReply.extend({ version: z.string(), notChecked: texts })),
  notChecked: texts,
  wayBack: z.unknown(),
});

export default command({
  input,
  reply: reviewReply,
  uncheckedRules: BUNDLE_RULES,
  async run(caller, options) {
    const { json, format } = options;
    if (json && format && format !== 'json') {
      throw new Failure('invalid', `--json and --format ${format} ask for different things. Give one of them.`);
    }
    const session = await caller.session({ catalogsSuffice: true });
    const review = await readReview(caller, session, options);
    const reply = toJson(review);
    const { words, fails } = tallyPredictions(reply.hops);
    const unread = review.hops.filter((hop) => hop.unread).map(({ version }) => version);
    return {
      reply,
      text: () => (format === 'markdown' ? ticketOf(review).split('\n') : formatRouteReview(review, options.verbose)),
      notes: [
        `${countOf(review.hops.length, 'hop')}, ${words}.`,
        ...(unread.length > 0
          ? [`The manifests of ${listOf(unread)} could not be read, so the review is incomplete.`]
          : []),
      ],
      fails,
      unchecked: gapsOf(review.net?.checks ?? []),
    };
  },
});

async function readReview(caller: Caller, session: Session, options: ReviewOptions): Promise<RouteReview> {
  const { from, to, channel, backup } = options;
  const state = await session.state();
  const operator = session.info.kind === 'catalogs' ? undefined : findOperator(state, options);
  const running = operator && csvsOf(operator).at(-1)?.metadata.name;
  if (operator && (from === undefined || names(running ?? '', operator.version, from))) {
    const address = addressOf(operator);
    const review = await readRouteReview(session, { ...address, to, channel });
    const losses = review.net?.dataLoss?.losses ?? [];
    if (backup !== undefined)
      caller.say(await saveBackup(backup, await readBackup(session, address.namespace, address.name, losses)));
    return review;
  }
  if (from === undefined) throw new Failure('invalid', 'With no cluster, nothing says what is installed. Give --from.');
  if (backup !== undefined)
    throw new Failure('invalid', '--backup needs an operator that runs at the version of --from.');

  const ids = operator?.catalog ? [operator.catalog] : state.catalogSources.items.map(catalogIdOf);
  const read = await Promise.all(ids.map(async (id) => ({ id, contents: await session.catalog(id, { wait: true }) })));
  const catalogs = read.flatMap(({ id, contents }) =>
    contents.status === 'ready' ? [{ id, catalog: contents.catalog }] : [],
  );
  const holders = catalogs.filter(({ catalog }) => findPackage(catalog, options.package));
  if (holders.length > 1) {
    const keys = listOf(holders.map(({ id }) => catalogKey(id)));
    throw new Failure(
      'invalid',
      `The catalogs ${keys} all have ${options.package}. Give one with --catalog, and any other with --with.`,
    );
  }
  const chosen = holders[0] ?? catalogs[0];
  const reasons = read.flatMap(({ contents }) => (contents.status === 'unavailable' ? contents.reason : []));
  if (!chosen || (holders.length === 0 && reasons.length > 0)) {
    throw new Failure('unknown', [`No catalog that can be read has ${options.package}.`, ...reasons].join(' '));
  }
  const review = await readCatalogReview(session, chosen.id, requirePackage(chosen.catalog, options.package), {
    from,
    to,
    channel,
  });
  const note = `The cluster does not run ${options.package} at ${from}, so this is a review of the catalog alone.`;
  return session.info.kind === 'catalogs' ? review : { ...review, notes: [note, ...review.notes] };
}

/** With `--from`, a package that is not installed is reviewed in its catalog. */
function findOperator(state: ClusterState, options: ReviewOptions): Operator | undefined {
  const isAbsent = options.from !== undefined && operatorsOfPackage(state, options).length === 0;
  return isAbsent ? undefined : operatorOfPackage(state, options);
}

function changesToJson(bundles: BundleReview[]): z.input<typeof changesReply> & { losses: Loss[] } {
  const crds = bundles.flatMap((bundle) => bundle.crds);
  const named = (wanted: string): string[] => crds.flatMap(({ change, name }) => (change === wanted ? name : []));
  const workloads = bundles.flatMap((bundle) => (bundle.workloads.known ? bundle.workloads.value : []));
  const images = workloads.filter(({ topic }) => topic === 'Image' || topic === 'Related image');
  const checks = bundles.flatMap((bundle) => bundle.checks);
  const changes = {
    gained: bundles.flatMap(({ permissions }) => permissions.gained),
    lost: bundles.flatMap(({ permissions }) => permissions.lost),
    crds: { added: named('added'), removed: named('removed'), changed: named('changed') },
    images: [...new Set(images.flatMap(({ after }) => after?.split(', ') ?? []))],
  };
  return {
    ...(bundles.some(unreadIn) ? { gained: null, lost: null, crds: null, images: null } : changes),
    willFail: rulesIn(failuresIn(checks)),
    losses: lossesIn(bundles),
  };
}

function toJson(
  review: RouteReview,
): { hops: ReturnType<typeof changesToJson>[] } & z.input<typeof reviewReply> & Record<string, unknown> {
  const { net, wayBack } = review;
  return {
    package: review.package,
    namespace: review.namespace ?? null,
    from: review.from ?? null,
    to: review.to ?? null,
    verdict: review.headline.text,
    hops: review.hops.map(({ version, bundle, unread, bundles, headline }) => ({
      version,
      bundle,
      unread: unread ?? null,
      ...changesToJson(bundles),
      notChecked: headline.notChecked,
    })),
    ...changesToJson(net ? [net] : []),
    notChecked: review.headline.notChecked,
    wayBack: wayBack ?? null,
    ...affectsOf(net?.checks ?? []),
    dependencies: review.companions,
    heldOnTheWay: review.passing,
    findings: findingsToJson(net?.checks ?? []),
    checks: checksToJson(net?.checks ?? []),
    crdChanges: net?.crds.filter(({ change }) => change !== 'unchanged') ?? [],
    workloads: net?.workloads.known ? net.workloads.value : null,
    notes: review.notes,
  };
}
