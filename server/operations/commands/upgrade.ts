import { findingOf } from '@/lib/base/check/check';
import { stakesOfLoss } from '@/lib/changes/backup';
import { operatorRuns } from '@/lib/changes/expectation';
import { extensionRuns } from '@/lib/changes/v1/extension';
import { agreedRouteOf, concernsOnRoute } from '@/lib/features/approvals/agreed-route';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import { describeWayBack } from '@/lib/features/approvals/way-back';
import type { UpgradeOffer, UpgradeProgress, UpgradeRequest } from '@/lib/features/pins/view';
import { checks } from '@/lib/preflight/checks';
import { UPGRADE_RULES } from '@/lib/preflight/judge';
import { describeChanges } from '@/lib/preflight/words';
import { addressOf, csvsOf, type Operator } from '@/lib/state/operator';
import { isPast } from '@/lib/state/pin-route';
import { needsOverride } from '@/lib/state/window';
import { followOutcome, type Following } from '@/server/changes/follow-outcome';
import { readOperator } from '@/server/engines/engines';
import { readRouteReview } from '@/server/features/approvals/route-review';
import { readUpgradeOffer, runUpgrade } from '@/server/features/pins/upgrade-to';
import type { Session } from '@/server/session/session';
import {
  act,
  actInput,
  actReply,
  backupField,
  refusalOf,
  type ActFinding,
  type ActInput,
  type ActStep,
  type ProposedAction,
} from '../act';
import { command } from '../command';
import { requiredFlag } from '../fields';
import { expectedOf, proposeApproval, weigh } from '../propose-approval';

export default command({
  example: 'olmscope upgrade --package etcd --to 0.9.4 --ticket CHG-42',
  input: actInput.extend({ to: requiredFlag('<version>', 'the version to stop at'), ...backupField }),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: UPGRADE_RULES,
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const operator = await readOperator(session, input);
    const review = await readRouteReview(session, { ...addressOf(operator), to: input.to });
    if (review.hops.length === 0) return act(caller, session, input, alreadyThere(operator));
    const proposal = await (operator.generation === 'v1' ? proposeAtOnce : proposeHopByHop)(
      session,
      input,
      operator,
      review,
    );
    const title = `Upgrade ${review.package} ${[review.from, review.to].filter(Boolean).join(' → ')}`;
    const wayBack = review.wayBack ? [describeWayBack(review.wayBack)] : [];
    return act(caller, session, input, {
      ...proposal,
      title,
      consequences: [...proposal.consequences, ...review.notes, ...wayBack],
    });
  },
});

/** It is a success only if that version runs. */
function alreadyThere(operator: Operator): ProposedAction {
  const { generation, namespace, name, version } = operator;
  const runs =
    generation === 'v1'
      ? extensionRuns(name, version)
      : operatorRuns(namespace, csvsOf(operator).at(-1)!.metadata.name);
  return {
    ...{
      title: `${name} is already at ${version}`,
      steps: [],
      consequences: [],
      findings: [],
      unchecked: [],
      stakes: [],
    },
    carryOut: (following) => followOutcome([runs], following),
  };
}

/** OLM v1 takes every hop by itself, once the extension's version allows it. */
function proposeAtOnce(
  session: Session,
  input: ActInput,
  operator: Operator,
  { to }: RouteReview,
): Promise<ProposedAction> {
  const { uid = '', generation = 0 } = operator.objects[0]!.metadata;
  return proposeApproval(session, input, { ...operator, uid, fingerprint: String(generation), to });
}

async function proposeHopByHop(
  session: Session,
  input: ActInput,
  operator: Operator,
  review: RouteReview,
): Promise<ProposedAction> {
  const { namespace, name } = operator;
  const offer = await readUpgradeOffer(session, namespace, name, review.hops.at(-1)!.bundle);
  const obstacle =
    offer.problem ?? (session.info.readOnlyReason || offer.permission.allowed ? undefined : offer.permission.reason);
  if (obstacle) return refusalOf('', obstacle);
  const concerns = concernsOnRoute(review, input.allowUnchecked);
  const { findings, unchecked } = weigh(concerns);
  const own = findingsOfOffer(offer);
  const request: UpgradeRequest = {
    ...{ namespace, ...agreedRouteOf(review), passesPin: offer.passesPin, ticket: input.ticket, reason: input.reason },
    acknowledged: concerns.map(({ id }) => id),
    allowUnchecked: [...(input.allowUnchecked ?? []), ...unchecked.map(({ rule }) => rule)],
    windowOverride: own.some(({ needsReason }) => needsReason) ? input.reason : undefined,
  };
  const steps = review.hops.map(({ version, headline, unread }): ActStep => ({
    summary: `Approve ${version}, and wait until it runs: ${unread ? 'its manifests were not read' : headline.text}.`,
    outcome: 'not-run',
  }));
  return {
    title: '',
    lead: [review.headline.sentence],
    steps,
    consequences: [
      ...describeChanges([review.net!]),
      ...review.companions.map(
        (each) => `It also ${each.isNew ? 'installs' : 'upgrades'} ${each.package}, to ${each.to}.`,
      ),
    ],
    findings: [...own, ...findings],
    unchecked,
    stakes: review.net!.dataLoss ? stakesOfLoss(review.net!.dataLoss) : [],
    async carryOut(following) {
      const end = await runWithPatience(session, request, following);
      if (end.status === 'done') {
        const settled = await followOutcome(expectedOf(namespace, review.hops.at(-1)!.bundles[0]!.move), following);
        return { ...settled, steps: steps.map((step) => ({ ...step, outcome: 'done' })) };
      }
      const csvs = csvsOf(await readOperator(session, input));
      const reached = csvs.findLast(
        ({ status }) => status?.phase !== 'Failed' && status?.phase !== 'Pending' && status?.phase !== 'Installing',
      )?.spec?.version;
      const next = review.hops.slice(0, -1).filter(({ version }) => reached && !isPast(version, reached)).length;
      const outcome = end.state === 'on-the-way' ? 'uncertain' : end.plan ? 'refused' : 'failed';
      const ofNext = outcome === 'refused' ? 'not-run' : outcome;
      return {
        outcome,
        message: `It stopped${reached ? ` at ${reached}` : ''}. ${end.reason}`,
        findings: end.concerns.length > 0 ? weigh(end.concerns).findings : undefined,
        steps: steps.map((step, index) => ({
          ...step,
          outcome: index < next ? 'done' : index === next ? ofNext : 'not-run',
        })),
      };
    },
  };
}

/** What the gate will say of each hop's approval, whatever its bundle holds. */
function findingsOfOffer({ hold, window, passesPin }: UpgradeOffer): ActFinding[] {
  const found = (rule: string, summary: string): ActFinding =>
    findingOf(
      checks.find((check) => check.rule === rule)!,
      { subject: {}, summary },
    );
  return [
    hold && { ...found('held', `It is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason}).`), isRefusal: true },
    window && needsOverride(window) && { ...found('window', window.summary), needsReason: true },
    passesPin !== undefined && found('past-pin', `It goes past the pin ${passesPin}.`),
  ].filter((each) => typeof each === 'object');
}

async function runWithPatience(
  session: Session,
  request: UpgradeRequest,
  { patienceMs, onProgress }: Following,
): Promise<UpgradeProgress> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patienceMs);
  let said = '';
  const show = ({ reason }: UpgradeProgress): void => {
    if (reason === said) return;
    onProgress?.((said = reason));
    timer.refresh();
  };
  const end = await runUpgrade(session, request, { signal: stop.signal, onProgress: show }).finally(() =>
    clearTimeout(timer),
  );
  return stop.signal.aborted && end.status !== 'done'
    ? { ...end, state: 'on-the-way', reason: `olmscope has stopped waiting. ${said}` }
    : end;
}
