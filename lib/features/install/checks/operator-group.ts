import { unknown } from '@/lib/base/check/fact';
import { idOf } from '@/lib/base/kube/objects';
import type { OperatorGroup } from '@/lib/base/kube/olm';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { describeTargets, missingModes, targetsOf } from '@/lib/state/install-modes';
import { installCheck, namesOf, subjectOf, type InstallFacts } from '../install-check';

const groupsThere = ({ state, draft }: InstallFacts): OperatorGroup[] =>
  inNamespace(state.operatorGroups, draft.namespace);

export default [
  installCheck({
    rule: 'multiple-operator-groups',
    title: 'Several OperatorGroups',
    about: 'The namespace has several OperatorGroups, or may have one that cannot be read.',
    severity: 'error',
    advice: 'Delete all but one, or choose another namespace.',
    *run(facts) {
      const { state, draft, around } = facts;
      const { namespace } = draft;
      const groups = groupsThere(facts);
      if (groups.length > 1) {
        const summary = `Namespace ${namespace} has several OperatorGroups (${namesOf(groups)}), so OLM installs nothing there.`;
        yield { subject: idOf(groups[0]!), summary };
      } else if (!groups[0] && around.namespace !== 'absent' && !isKnown(state.operatorGroups, namespace)) {
        const summary = `The OperatorGroups in ${namespace} cannot be read, and a second one would stop every operator there.`;
        yield {
          subject: subjectOf(draft),
          summary,
          advice: state.operatorGroups.reason ?? 'Ask for the right to list them.',
        };
      }
    },
  }),
  installCheck({
    rule: 'other-targets',
    title: 'OperatorGroup watches other namespaces',
    about: "The namespace's OperatorGroup has other targets than those that were chosen.",
    severity: 'error',
    advice: 'Choose those targets, or another namespace.',
    appliesTo: (facts) => groupsThere(facts).length === 1,
    *run(facts) {
      const { selection, namespace, targets } = facts.draft;
      const group = groupsThere(facts)[0]!;
      const [subject, actual, modes] = [idOf(group), targetsOf(group), selection.description?.installModes];
      const fact = `OperatorGroup ${group.metadata.name} makes operators in ${namespace} watch ${describeTargets(actual)}`;
      if (!actual) yield unknown(`${fact}, and OLM has not yet worked out which those are.`);
      else if (modes && missingModes(modes, actual, namespace).length > 0)
        yield {
          subject,
          summary: `${fact}, which this operator does not support.`,
          advice: 'Choose another namespace.',
        };
      else if (actual.toSorted().join() !== targets.toSorted().join())
        yield { subject, summary: `${fact}, and a namespace has only one group.` };
    },
  }),
  installCheck({
    rule: 'shared-operator-group',
    title: 'OperatorGroup has side effects',
    about: 'A new OperatorGroup starts other installs, or the one that is there installs as a service account.',
    severity: 'warning',
    advice: 'Choose another namespace if that is not wanted.',
    *run(facts) {
      const { state, draft } = facts;
      const [group] = groupsThere(facts);
      const waiting = group ? [] : inNamespace(state.subscriptions, draft.namespace);
      const account = group?.spec?.serviceAccountName;
      if (waiting[0]) {
        const summary = `The new OperatorGroup also applies to ${namesOf(waiting)}, which OLM then installs too.`;
        yield { subject: idOf(waiting[0]), summary };
      }
      if (account) {
        const summary = `OLM installs here as service account ${account}, which needs every right in the plan.`;
        yield { subject: idOf(group), summary, advice: 'Grant it those rights first.' };
      }
    },
  }),
];
