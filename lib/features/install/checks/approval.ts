import { idOf } from '@/lib/base/kube/objects';
import { isManual } from '@/lib/state/approval-mode';
import { inNamespace } from '@/lib/state/collection';
import { installCheck, namesOf, subjectOf } from '../install-check';

export default [
  installCheck({
    rule: 'held-by-manual-sibling',
    title: 'Held by a Manual neighbour',
    about: 'One plan covers a namespace, so one Manual Subscription makes all the others wait.',
    severity: 'warning',
    advice: 'Give it a namespace of its own if that is not wanted.',
    appliesTo: ({ ahead }) => ahead !== undefined,
    *run({ state, draft: { namespace, approval } }) {
      const neighbours = inNamespace(state.subscriptions, namespace);
      const manual = neighbours.filter(isManual);
      if (manual[0]) {
        yield {
          subject: idOf(manual[0]),
          severity: approval === 'Automatic' ? 'warning' : 'info',
          summary: `${namesOf(manual)} in this namespace ${manual.length > 1 ? 'are' : 'is'} Manual. One plan covers a namespace, so this operator waits for approval too, and shares its plan with any upgrade that is due there.`,
        };
      } else if (approval === 'Manual' && neighbours[0]) {
        const summary = `One plan covers a namespace, so upgrades of ${namesOf(neighbours)} will wait for approval too.`;
        yield { subject: idOf(neighbours[0]), summary };
      }
    },
  }),
  installCheck({
    rule: 'approval-forbidden',
    title: 'You may not approve its plan',
    about: 'The install waits for an approval that you may not give.',
    severity: 'warning',
    advice: 'Someone else must approve this one.',
    appliesTo: ({ mayApprove }) => mayApprove !== undefined,
    run: ({ draft, mayApprove }) =>
      mayApprove ? [] : [{ subject: subjectOf(draft), summary: `You may not approve plans in ${draft.namespace}.` }],
  }),
];
