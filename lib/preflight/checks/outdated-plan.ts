import { unknown } from '@/lib/base/check/fact';
import { installsExactlyThePins } from '@/lib/state/exact-plan';
import { validityOf } from '@/lib/state/plan-validity';
import { approvalCheck, passes } from '../upgrade-check';

export default [
  approvalCheck({
    rule: 'superseded-plan',
    title: 'Superseded plan',
    about: 'A newer plan covers all of this one. OLM never withdraws a plan.',
    severity: 'warning',
    advice: 'Approve the newer plan instead.',
    under: 'v0',
    run: ({ state, plan }) => {
      const validity = validityOf(state, plan!);
      if (validity.kind !== 'superseded') return [passes('No newer plan covers it.')];
      return [{ subject: {}, summary: validity.reason, brief: 'superseded by a newer plan' }];
    },
  }),
  approvalCheck({
    rule: 'stale-plan',
    title: 'Stale plan',
    about:
      'OLM would not write the plan today, as after a change of channel. One that installs exactly the pinned versions passes, since it may be the only way left to them.',
    severity: 'warning',
    advice: 'Have OLM write a new plan, with the repair on the Problems page.',
    under: 'v0',
    run: ({ state, plan, policy }) => {
      const validity = validityOf(state, plan!);
      const isExact = installsExactlyThePins(state, plan!);
      // For the pins, `unknown-route` says it, and no flag accepts that.
      if (validity.kind === 'unknown' && !isExact && !policy.followsPins) return [unknown(validity.reason)];
      if (validity.kind !== 'stale') return [passes('Nothing shows that OLM would write another plan today.')];
      const brief = 'stale: OLM would not write this plan today';
      return [{ subject: {}, summary: validity.reason, brief, severity: isExact ? 'info' : 'warning' }];
    },
  }),
];
