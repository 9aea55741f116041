import type { Rule } from '@/lib/base/check/check';

/** It has no `run`: with no operator there are no facts, so whoever looks for the operator reports it. */
export const notInstalled: Rule = {
  rule: 'not-installed',
  title: 'Nothing to move',
  about: 'The Subscription has installed nothing, or the CSV has no Subscription.',
  severity: 'error',
  advice: 'Install it as an extension instead.',
};
