import { unknown } from '@/lib/base/check/fact';
import { approvalCheck, passes } from '../upgrade-check';

export default [
  approvalCheck({
    rule: 'window',
    title: 'Outside its maintenance window',
    about: 'The [maintenance window](gitops.md#maintenance-windows) of the operator or its namespace is closed.',
    severity: 'warning',
    advice: 'Wait until it opens, or give a reason, which is recorded.',
    appliesTo: ({ window }) => window.state !== 'invalid',
    run: ({ window: { state, summary } }) => {
      if (state === 'closed') return [{ subject: {}, summary, override: 'reason', isPassing: true }];
      return [state === 'unchecked' ? unknown(summary) : passes(summary)];
    },
  }),
  approvalCheck({
    rule: 'invalid-window',
    title: 'Invalid maintenance window',
    about: 'A maintenance window cannot be read, and so counts as closed.',
    severity: 'error',
    advice: 'Correct the window, or give a reason, which is recorded.',
    appliesTo: ({ window }) => window.state === 'invalid',
    run: ({ window: { summary } }) => [{ subject: {}, summary, override: 'reason' }],
  }),
];
