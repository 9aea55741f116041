import { unknown } from '@/lib/base/check/fact';
import { idOf } from '@/lib/base/kube/objects';
import { isKnown } from '@/lib/state/collection';
import { existingSubscription, installCheck } from '../install-check';

export default installCheck({
  rule: 'duplicate-subscription',
  title: 'Package subscribed to twice',
  about: 'The namespace already subscribes to the package.',
  severity: 'error',
  advice: 'Use the operator that is there, or choose another namespace.',
  *run(facts) {
    const { namespace, selection } = facts.draft;
    const existing = existingSubscription(facts);
    const summary = `Namespace ${namespace} already subscribes to ${selection.packageName}, and OLM allows a package once in a namespace.`;
    if (existing) yield { subject: idOf(existing), summary };
    else if (facts.around.namespace !== 'absent' && !isKnown(facts.state.subscriptions, namespace))
      yield unknown(`The Subscriptions in ${namespace} cannot be read, so this one may clash with them.`);
  },
});
