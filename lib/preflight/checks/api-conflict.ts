import { listOf } from '@/lib/base/text/words';
import { apisOf } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { gvkKey, NOT_READ } from '../cluster-facts';
import { summaryOf } from '../rollout';
import { bundleCheck, fails, passes } from '../upgrade-check';

/** Two OperatorGroups whose targets overlap may not provide one API. The plan runs, and then the new CSV fails. */
export default bundleCheck({
  rule: 'api-conflict',
  title: 'API provided twice',
  about: 'An operator elsewhere provides the same API to a namespace that this one would watch.',
  severity: 'error',
  advice: "Use the operator that is there, or narrow one OperatorGroup's targets.",
  under: 'v0',
  run: ({ bundle, cluster: { otherProviders, crds } }) => {
    const summary = summaryOf(bundle);
    if (!summary.known) return [summary];
    const found = otherProviders.get(bundle.move.csv) ?? NOT_READ;
    if (found.known) {
      const conflicts = found.value.map(({ group: { metadata }, apis }) =>
        fails(
          `an operator in ${metadata.namespace} owns its APIs`,
          `The OperatorGroup ${metadata.namespace}/${metadata.name} already provides ${listOf(apis, 3)} in namespaces that ${bundle.move.csv} would watch.`,
        ),
      );
      return [...conflicts, passes('No other OperatorGroup provides its APIs where it watches.')];
    }
    const running = bundle.current.known && bundle.current.value?.status?.phase === 'Succeeded' && bundle.current.value;
    const owned = new Set(apisOf(running ? running.spec : undefined, 'owned').map(gvkKey));
    const isUnclaimed = (name = ''): boolean => {
      const crd = crds.get(name);
      return crdNamesOf(summary.value).includes(name) && crd?.known === true && !crd.value;
    };
    const isSafe = apisOf(summary.value, 'owned').every((api) => owned.has(gvkKey(api)) || isUnclaimed(api.name));
    return [isSafe ? passes('Each of its APIs is new to the cluster, or already its own.') : found];
  },
});
