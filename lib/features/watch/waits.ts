import type { Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Headline } from '@/lib/preflight/headline';
import type { ClusterState } from '@/lib/state/cluster-state';
import { extensionModels } from '@/lib/state/extensions';
import { namespaceModel } from '@/lib/state/namespace-model';
import { pinObstacles } from '@/lib/state/pin-obstacles';
import { describeMove, holdOnPlan, waitingPlans } from '@/lib/state/plan';
import { validityOf } from '@/lib/state/plan-validity';
import type { Occurrence } from './event';
import type { ClusterReading } from './reading';

/** A plan that waits for approval, or an extension that only its `version` keeps from a newer one. */
export interface Wait {
  object: KubeObject;
  generation: 'v0' | 'v1';
  /** Only `open` calls for someone to decide. */
  state: 'open' | 'held' | 'past-pin' | 'superseded';
  /** What an extension waits for. A plan never changes its mind. */
  version?: string;
  occurrence: Occurrence;
}

export function waitsIn({ state, namespace }: ClusterReading): Wait[] {
  const extensions = extensionModels(state, namespace).filter(({ isWaiting }) => isWaiting);
  return [
    ...waitingPlans(state, namespace).map((plan) => waitOfPlan(state, plan)),
    ...extensions.map(({ extension, name, namespace, filter, installed, available, hold }): Wait => {
      const [from, to] = [installed!.version, available!.bundle.version];
      const occurrence: Occurrence = {
        type: 'plan-waiting',
        namespace,
        object: `ClusterExtension/${name}`,
        message: `${filter.packageName} ${from} → ${to} waits for its version to be raised.`,
        moves: [{ package: filter.packageName, from, to }],
      };
      return { object: extension, generation: 'v1', state: hold ? 'held' : 'open', version: to, occurrence };
    }),
  ];
}

function waitOfPlan(state: ClusterState, plan: InstallPlan): Wait {
  const { name, namespace = '' } = plan.metadata;
  const moves = namespaceModel(state, namespace).movesOf(plan);
  const isPastPin = pinObstacles(state, plan).some(({ rule }) => rule === 'past-pin');
  const cause = validityOf(state, plan).kind === 'superseded' ? 'superseded' : isPastPin ? 'past-pin' : undefined;
  const what = listOf(moves.map(describeMove)) || 'A plan that names no CSV';
  const pin = cause === 'past-pin' ? ' It goes past a pin.' : '';
  return {
    object: plan,
    generation: 'v0',
    state: cause ?? (holdOnPlan(state, plan) ? 'held' : 'open'),
    occurrence: {
      type: 'plan-waiting',
      namespace,
      object: `InstallPlan/${name}`,
      message: `${what} ${moves.length > 1 ? 'wait' : 'waits'} for approval.${pin}`,
      moves: moves.map(({ package: packageName, from, to }) => ({ package: packageName, from, to })),
    },
  };
}

/** A safe plan and a doomed one must not read the same. */
export function withVerdict(wait: Occurrence, review: Fact<{ headline: Headline; willFail: string[] }>): Occurrence {
  if (!review.known) {
    const verdict = 'it could not be reviewed';
    return { ...wait, verdict, severity: 'warning', message: `${wait.message} Verdict: ${verdict}. ${review.reason}` };
  }
  const {
    headline: { tone, text, notChecked },
    willFail,
  } = review.value;
  const gaps =
    notChecked.length > 0 && tone !== 'error' ? ` ${countOf(notChecked.length, 'check')} could not run.` : '';
  return {
    ...wait,
    verdict: text,
    severity: tone === 'calm' ? 'info' : tone,
    willFail,
    notChecked,
    message: `${wait.message} Verdict: ${text}.${gaps}`,
  };
}
