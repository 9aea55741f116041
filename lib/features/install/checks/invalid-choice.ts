import { modesRequired } from '@/lib/state/install-modes';
import { installCheck, subjectOf } from '../install-check';
import { namespaceFault, readPairs } from '../request';

export default installCheck({
  rule: 'invalid-choice',
  title: 'A choice cannot be used',
  about: 'A namespace, a label or an annotation is malformed, or a namespace is missing or being deleted.',
  severity: 'error',
  advice: 'Correct that choice.',
  run: ({ draft, around, request }) => {
    const { namespace, mode, targets } = draft;
    const isTyped = mode === 'SingleNamespace' || mode === 'MultiNamespace';
    const fitsMode = targets.length > 0 && modesRequired(targets, namespace)[0] === mode;
    const faults = [
      namespaceFault(namespace),
      ...(isTyped ? targets.map(namespaceFault) : []),
      !fitsMode && mode === 'SingleNamespace' && 'Name the one namespace to watch, other than its own.',
      !fitsMode && mode === 'MultiNamespace' && 'Name at least two namespaces to watch.',
      ...around.missingTargets.map(
        (target) => `Namespace ${target} does not exist, so it cannot be watched. Create it first.`,
      ),
      around.namespace === 'terminating' && `Namespace ${namespace} is being deleted.`,
      ...(around.namespace === 'absent'
        ? [...readPairs(request.labels, 'label').faults, ...readPairs(request.annotations, 'annotation').faults]
        : []),
    ];
    return faults.flatMap((summary) => (summary ? { subject: subjectOf(draft), summary } : []));
  },
});
