import { extensionsIn } from '@/lib/state/extensions';
import { approvalCheck, passes } from '../upgrade-check';

export default approvalCheck({
  rule: 'stale-data',
  title: 'Cluster cannot be read now',
  about: "The API server did not answer for OLM's own objects, so what is known of them may be out of date.",
  severity: 'error',
  advice: 'Try again once the API server answers.',
  run: ({ state, plan }) => {
    const { subscriptions, installPlans, csvs, operatorGroups } = state;
    const lists = plan ? [subscriptions, installPlans, csvs, operatorGroups] : [extensionsIn(state)];
    const old = lists.find(({ status }) => ['stale', 'loading', 'failed'].includes(status));
    if (!old) return [passes("OLM's objects are up to date.")];
    const summary = `What is known of the cluster is out of date. ${old.reason ?? ''}`.trim();
    return [{ subject: {}, summary, override: 'none', isPassing: true }];
  },
});
