import { listOf } from '@/lib/base/text/words';
import { isUsable, manifestCheck, obstaclesUnder } from '../facts';

const EFFECT = 'With two Subscriptions to one package, OLM cannot upgrade anything in the namespace.';

export default manifestCheck({
  rule: 'duplicate-subscription',
  title: 'Package subscribed to twice',
  about: 'Two Subscriptions in a namespace name one package. It is a warning where the other is only in the cluster.',
  severity: 'error',
  advice: 'Keep one.',
  *run(facts) {
    const { subject, subscription } = facts;
    if (!subscription || !isUsable(facts, 'spec.name')) return;
    const { object, neighbours, counterpart } = subscription;
    const name = object.spec?.name;
    const twins = neighbours.filter(({ spec }) => spec?.name === name).map(({ metadata }) => metadata.name);
    if (twins.length > 0) yield { subject, summary: `${listOf(twins)} also names ${name}. ${EFFECT}` };
    else if (counterpart && counterpart.metadata.name !== object.metadata.name) {
      const summary = `The cluster has Subscription ${counterpart.metadata.name} to ${name}. ${EFFECT}`;
      yield { subject, severity: 'warning', summary, advice: 'Delete that one as this is applied.' };
    }
    yield* obstaclesUnder('duplicate-subscription', facts);
  },
});
