import { listOf } from '@/lib/base/text/words';
import { gainKeys } from '../gains';
import { approvalCheck } from '../upgrade-check';

export default approvalCheck({
  rule: 'not-shown',
  title: 'Gains what the review did not show',
  about: "A hop of an upgrade brings a permission, a CRD, a webhook or a dependency that the route's review lacked.",
  severity: 'warning',
  advice: 'Read what it gains, and accept it or stop.',
  appliesTo: ({ policy }) => policy.route?.gains !== undefined,
  run: ({ bundles, policy }) => {
    const shown = new Set(policy.route!.gains);
    const gains = gainKeys({ bundles }).filter((gain) => !shown.has(gain));
    return gains.length > 0 ? [{ subject: {}, summary: `It gains ${listOf(gains, Infinity)}.` }] : [];
  },
});
