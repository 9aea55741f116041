import { listOf } from '@/lib/base/text/words';
import { missingModes, modesRequired } from '@/lib/state/install-modes';
import { summaryOf } from '../rollout';
import { bundleCheck, fails, passes } from '../upgrade-check';

export default bundleCheck({
  rule: 'unsupported-install-mode',
  title: 'Unsupported install mode',
  about: "The CSV does not support the OperatorGroup's targets.",
  severity: 'error',
  advice: "Change the OperatorGroup's targets, or choose a version that supports them.",
  under: 'v0',
  run: ({ bundle }) => {
    const { targets, namespace, move } = bundle;
    const summary = summaryOf(bundle);
    if (!summary.known) return [summary];
    if (!targets.known) return [targets];
    const missing = listOf(missingModes(summary.value.installModes, targets.value, namespace));
    if (!missing)
      return [passes(`It supports ${listOf(modesRequired(targets.value, namespace))}, as the OperatorGroup needs.`)];
    const message = `${move.csv} does not support ${missing}, which the OperatorGroup in ${namespace} needs.`;
    return [fails(`it does not support ${missing}`, message)];
  },
});
