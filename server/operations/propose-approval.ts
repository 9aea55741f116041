import { uncheckedOf, type Unchecked } from '@/lib/base/check/check';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { stakesOfLoss } from '@/lib/changes/backup';
import { operatorRuns, type Expectation } from '@/lib/changes/expectation';
import { extensionRuns } from '@/lib/changes/v1/extension';
import type { Concern } from '@/lib/preflight/gate';
import { headlineOf } from '@/lib/preflight/headline';
import { describeChanges } from '@/lib/preflight/words';
import { addressOf } from '@/lib/state/operator';
import { describeMove, type Move } from '@/lib/state/plan';
import { followOutcome } from '@/server/changes/follow-outcome';
import type { Pending } from '@/server/engines/engine';
import { approve } from '@/server/gate/approve';
import { rightToApprove, type PendingAddress } from '@/server/gate/review-pending';
import type { Session } from '@/server/session/session';
import { refusalOf, type ActFinding, type ActInput, type ActStep, type ProposedAction } from './act';

/** The gate's concerns, as a command shows them. A window that cannot be seen is overridden like a shut one. */
export function weigh(concerns: Concern[]): { findings: ActFinding[]; unchecked: Unchecked[] } {
  const isGap = ({ isUnchecked, override }: Concern): boolean => Boolean(isUnchecked) && !override;
  return {
    findings: concerns
      .filter((concern) => !isGap(concern))
      .map(({ id, rule, severity, subject, summary, advice, evidence, override }) => ({
        ...{ id, rule, severity, subject, summary, advice, evidence, repairs: [] },
        ...(override && { [override === 'none' ? 'isRefusal' : 'needsReason']: true }),
      })),
    unchecked: concerns.filter(isGap).map(({ rule, summary }) => ({ rule, reason: summary })),
  };
}

/** An approval under either OLM. The gate judges it for the preview, and again from fresh facts for the write. */
export async function proposeApproval(
  session: Session,
  input: ActInput,
  shown: Omit<Pending, 'moves'> & { to?: string },
): Promise<ProposedAction> {
  const { ticket, reason, allowUnchecked } = input;
  const { generation, namespace, name, uid, fingerprint, to } = shown;
  const request = { generation, namespace, name, uid, fingerprint, to, ticket, reason, allowUnchecked };
  const { review, concerns = [], dataLoss, message } = await approve(session, { ...request, dryRun: true });
  if (!review) return refusalOf(`Approve ${input.package}`, message);

  const { moves } = review.upgrade;
  const { findings, unchecked } = weigh(concerns);
  const last = moves.at(-1)!;
  const title =
    generation === 'v1' ? describeMove({ ...last, from: moves[0]!.from }) : listOf(moves.map(describeMove), Infinity);
  const words =
    generation === 'v1'
      ? `Set the version of ClusterExtension ${name} to ${last.to}.`
      : `Approve InstallPlan ${name} in ${namespace}.`;
  const steps = [...review.before.map((step) => step.words), words].map((summary): ActStep => ({
    summary,
    outcome: 'not-run',
  }));
  const expected: Expectation[] =
    generation === 'v1' ? [extensionRuns(name, last.to)] : moves.flatMap((move) => expectedOf(namespace, move));
  return {
    title: `Approve ${title}`,
    lead: [headlineOf(review).sentence],
    steps,
    consequences: describeChanges(review.bundles),
    findings,
    unchecked: [...unchecked, ...uncheckedOf(review.checks).filter(({ isOutOfReach }) => isOutOfReach)],
    stakes: dataLoss ? stakesOfLoss(dataLoss) : [],
    rehearse: () => whyNotAllowed(session, addressOf(shown)),
    async carryOut(following) {
      const windowOverride = findings.some(({ needsReason }) => needsReason) ? reason : undefined;
      const acknowledged = concerns.map(({ id }) => id);
      const written = await approve(session, { ...request, windowOverride, acknowledged });
      if (written.outcome === 'uncertain') return { outcome: 'uncertain', message: written.message };
      if (written.outcome === 'needs-confirmation') {
        const message = `More has come up since this was shown, so nothing was approved. ${written.message}`;
        return { outcome: 'refused', message, findings: weigh(written.concerns ?? []).findings };
      }
      if (written.outcome !== 'approved' && written.outcome !== 'already-approved')
        return { outcome: 'refused', message: written.message };
      following.onProgress?.(written.message);
      const ending = await followOutcome(expected, following);
      return { ...ending, steps: steps.map((step) => ({ ...step, outcome: 'done' })) };
    },
  };
}

async function whyNotAllowed(session: Session, address: PendingAddress): Promise<string | undefined> {
  const permission = await session.permission(rightToApprove(address));
  return permission.allowed ? undefined : permission.reason;
}

/** Until the old CSV has gone, OLM takes no further step, so a script's next command would be refused. */
export function expectedOf(namespace: string, { csv, replaces }: Move): Expectation[] {
  const target = { type: RESOURCES.csvs, namespace, name: replaces! };
  const gone: Expectation[] = replaces ? [{ kind: 'gone', words: `${replaces} is gone.`, target }] : [];
  return [operatorRuns(namespace, csv), ...gone];
}
