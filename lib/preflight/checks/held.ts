import { holdOnPlan } from '@/lib/state/plan';
import { approvalCheck, passes, unreadSubscriptions } from '../upgrade-check';

export default approvalCheck({
  rule: 'held',
  title: 'On hold',
  about: 'Someone has put the plan, a Subscription that it upgrades, or the extension on hold.',
  severity: 'error',
  advice: 'Release it first.',
  run: (facts) => {
    const { state, plan, extension } = facts;
    const hold = plan ? holdOnPlan(state, plan) : extension?.hold;
    if (!hold) return [...unreadSubscriptions(facts), passes('Nobody holds it.')];
    const summary = `It is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason || 'no reason given'}).`;
    return [{ subject: {}, summary, override: 'none' }];
  },
});
