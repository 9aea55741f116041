import { listOf } from '@/lib/base/text/words';
import { apisOf } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { gvkKey, NOT_READ } from '../evidence';
import { summaryOf } from '../rollout';
import { fails, notChecked, passes, type Rule } from './prediction';

/** Two OperatorGroups whose targets overlap may not provide one API. The plan runs, and then the new CSV fails. */
export const apiConflict: Rule = (bundle, { rivals, crds }) => {
  const summary = summaryOf(bundle);
  if (!summary.known) return [notChecked(summary)];
  const found = rivals.get(bundle.move.csv) ?? NOT_READ;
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
  return [isSafe ? passes('Each of its APIs is new to the cluster, or already its own.') : notChecked(found)];
};
