import { findObject } from '@/lib/state/collection';
import { csvsOfSubscription, installedCsv } from '@/lib/state/csv';
import { movesOf } from '@/lib/state/plan';
import { approvalCheck, passes, type Seen } from '../upgrade-check';

export default approvalCheck({
  rule: 'predecessor-not-ready',
  title: 'Installed version not ready',
  about: 'The CSV that the plan replaces has not Succeeded. OLM starts no successor until it has.',
  severity: 'warning',
  advice: 'Wait until it has Succeeded, or repair it first.',
  under: 'v0',
  run: ({ state, plan }) => [
    ...movesOf(state, plan!).flatMap(({ subscription: name, replaces }): Seen[] => {
      const subscription = findObject(state.subscriptions, plan!.metadata.namespace, name);
      if (!subscription || replaces === undefined) return [];
      const waits = (how: string): Seen[] => [
        { subject: { bundle: replaces }, summary: `${replaces}, which it replaces, ${how}.`, isPassing: true },
      ];
      const replaced = installedCsv(state, subscription);
      if (!replaced) return waits('is not there');
      if (csvsOfSubscription(state, subscription).length > 1) return waits('is still replacing another CSV');
      const phase = replaced.status?.phase ?? 'new';
      return phase === 'Succeeded' ? [] : waits(`is ${phase}, not Succeeded`);
    }),
    passes('What it replaces is running.'),
  ],
});
