import { unknown } from '@/lib/base/check/fact';
import { listOf } from '@/lib/base/text/words';
import { describeTargets, missingModes } from '@/lib/state/install-modes';
import { arrivingBundles, installCheck } from '../install-check';

export default installCheck({
  rule: 'unsupported-install-mode',
  title: 'Unsupported install mode',
  about: 'The operator, or a dependency, cannot watch the namespaces that were chosen.',
  severity: 'error',
  advice: 'Choose other namespaces to watch.',
  *run(facts) {
    const { namespace, targets } = facts.draft;
    const watching = `watch ${describeTargets(targets)}`;
    for (const { label, subject, description, isDescribedByHead, channel } of arrivingBundles(facts)) {
      if (!description?.installModes) {
        yield unknown(`${label} has no install modes that can be read, so it may not be able to ${watching}.`);
        continue;
      }
      const missing = missingModes(description.installModes, targets, namespace);
      const byHead = `${label} is judged by the install modes of its channel's head, ${channel.head}, since the catalog does not describe older versions.`;
      if (missing.length > 0)
        yield { subject, summary: `${label} cannot ${watching}: it lacks the install mode ${listOf(missing)}.` };
      if (isDescribedByHead) yield unknown(byHead);
    }
  },
});
