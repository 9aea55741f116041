'use client';

import { useRef, useState } from 'react';
import { useAction } from '@/components/data/api';
import { isFailure, messageOf } from '@/lib/base/errors';
import type { ApprovalResult, PlanSummary } from '@/lib/features/approvals/view';
import { addressOf } from '@/lib/state/operator';

export interface ApprovalInput {
  reason?: string;
  ticket?: string;
  windowOverride?: string;
  acknowledged?: string[];
}

export interface Attempt {
  plan: PlanSummary;
  input: ApprovalInput;
  result: ApprovalResult;
}

export interface Approver {
  approve: (plans: PlanSummary[], input?: ApprovalInput) => Promise<void>;
  /** The plans whose approval is on its way, by `planKey`. */
  busy: Map<string, PlanSummary>;
  /** The latest attempt on each plan, by `planKey`. It stays after the plan has stopped waiting. */
  attempts: Map<string, Attempt>;
  dismiss: (plan: PlanSummary) => void;
  /** Settles an attempt whose reply was lost, once the cluster shows the approval. */
  confirm: (attempt: Attempt) => void;
  /** The attempt that the server has asked about. */
  question?: Attempt;
  ask: (attempt: Attempt | undefined) => void;
}

export function planKey(plan: PlanSummary): string {
  const { namespace, name } = addressOf(plan);
  return `${namespace}/${name}`;
}

export function useApprover(): Approver {
  const { mutateAsync } = useAction('plans/approve');
  const inFlight = useRef(new Map<string, PlanSummary>());
  const [busy, setBusy] = useState(new Map<string, PlanSummary>());
  const [attempts, setAttempts] = useState(new Map<string, Attempt>());
  const [question, ask] = useState<Attempt>();

  const approve: Approver['approve'] = async (chosen, input = {}) => {
    const plans = chosen.filter((plan) => !inFlight.current.has(planKey(plan)));
    plans.forEach((plan) => inFlight.current.set(planKey(plan), plan));
    setBusy(new Map(inFlight.current));
    for (const plan of plans) {
      const { uid, fingerprint, to } = plan;
      const result = await mutateAsync({ ...addressOf(plan), uid, fingerprint, to, ...input }).catch(resultOfError);
      const attempt = { plan, input, result };
      if (chosen.length === 1 && result.outcome === 'needs-confirmation') ask(attempt);
      else setAttempts((earlier) => new Map(earlier).set(planKey(plan), attempt));
      inFlight.current.delete(planKey(plan));
      setBusy(new Map(inFlight.current));
    }
  };
  const dismiss = (plan: PlanSummary): void =>
    setAttempts((earlier) => new Map([...earlier].filter(([key]) => key !== planKey(plan))));
  const confirm = (attempt: Attempt): void => {
    const result = { ...attempt.result, outcome: 'approved' } as const;
    setAttempts((earlier) => new Map(earlier).set(planKey(attempt.plan), { ...attempt, result }));
  };
  return { approve, busy, attempts, dismiss, confirm, question, ask };
}

function resultOfError(error: unknown): ApprovalResult {
  if (!isFailure(error, 'unreachable')) return { outcome: 'refused', message: messageOf(error) };
  const message = 'No reply came, so it may or may not be approved. Its state will show once the page is live again.';
  return { outcome: 'uncertain', message };
}
