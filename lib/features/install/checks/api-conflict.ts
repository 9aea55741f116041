import { unknown } from '@/lib/base/check/fact';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { otherProvidersOf } from '@/lib/state/api-providers';
import { isKnown } from '@/lib/state/collection';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';
import { arrivingBundles, installCheck } from '../install-check';
import { apisOfSelection } from '../selection';

export default installCheck({
  rule: 'api-conflict',
  title: 'API provided twice',
  about:
    'An operator elsewhere provides an API of the operator, or of a dependency, to a namespace that it would watch.',
  severity: 'error',
  advice: 'Use the operator that is there, or watch other namespaces.',
  *run(facts) {
    const { state, draft } = facts;
    if (!isKnown(state.operatorGroups))
      yield unknown('Other namespaces cannot be read, so an operator there may provide the same APIs.');
    for (const bundle of arrivingBundles(facts)) {
      for (const { group, apis } of otherProvidersOf(state, draft.namespace, draft.targets, apisOfSelection(bundle))) {
        const home = group.metadata.namespace;
        yield {
          subject: { ...idOf(group), ...bundle.subject },
          summary: `${bundle.label} provides ${listOf(apis, 3)}, which an operator in ${home} already provides for ${describeTargets(targetsOf(group))}. OLM would overwrite that operator's CRDs, and then fail the new one, because their namespaces overlap.`,
          advice: bundle.isDependency ? `Install into ${home} to use the operator that is there.` : undefined,
        };
      }
    }
  },
});
