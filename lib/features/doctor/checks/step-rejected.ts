import type { PlanStep } from '@/lib/base/kube/olm';
import { doctorCheck } from '../check';
import { aboutFailure, failuresOf, type PlanFailure } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { runAgain } from '../repairs/reinstall';
import { objectNamedIn } from '../unexplained';

const IMMUTABLE = /immutable|cannot change|may not change|may not be changed|updates to .{1,200} are forbidden/;
const POLICY = /denied (the )?request|failed calling webhook|(exceeded|failed) quota/;

export default doctorCheck({
  rule: 'step-rejected',
  title: 'API server rejects a step',
  about: "The API server refuses one of the bundle's objects.",
  severity: 'error',
  advice: 'Follow the advice for that object, then run the install again.',
  order: 210,
  planMessage:
    / is invalid: |denied (the )?request|failed calling webhook|(exceeded|failed) quota|cannot be handled as|strict decoding error/,
  // A Deployment that is invalid has checks of its own.
  extensionMessage:
    /\b(?!Deployment\b)[A-Z]\w+(\.\S+)? "[^"]*" is invalid: |denied (the )?request|failed calling webhook|(exceeded|failed) quota/,
  inNamespace: (facts) =>
    failuresOf(facts, 'step-rejected').map((failure) => {
      const { message, plan } = failure;
      const { kind, name } = rejectedStep(failure)?.resource ?? {};
      const then = plan?.status?.phase === 'Installing' ? 'OLM keeps retrying.' : 'Then run the install again.';
      const { what, why, advice } = rejectionOf(message, kind, name, then);
      return {
        ...aboutFailure(failure),
        summary: `The install stopped when the API server rejected ${what}${why}.`,
        advice,
        repairs: runAgain(facts, failure),
      };
    }),
  inFailedExtension({ model, message }) {
    const { kind, name } = objectNamedIn(message.replace(/(admission|calling) webhook "[^"]*"/, '')) ?? {};
    const { what, why, advice } = rejectionOf(message, kind, name, 'OLM v1 keeps trying.');
    return [
      {
        summary: `The API server rejects ${what}${why}, so OLM v1 cannot apply ${model.name}.`,
        advice,
        repairs: pinToInstalled(model),
      },
    ];
  },
});

/** A plan runs in order, so it stopped at a step that is not done: the one that the message names, else the first. */
function rejectedStep({ plan, message }: PlanFailure): PlanStep | undefined {
  const open = (plan?.status?.plan ?? []).filter(({ status }) => status !== 'Created' && status !== 'Present');
  const named = open.filter(({ resource }) => resource?.name && message.includes(`"${resource.name}"`));
  const isOfKind = ({ resource }: PlanStep): boolean =>
    message.toLowerCase().includes(resource?.kind?.toLowerCase() ?? '');
  return named.find(isOfKind) ?? named[0] ?? open[0];
}

function rejectionOf(
  message: string,
  kind: string | undefined,
  name: string | undefined,
  then: string,
): Record<'what' | 'why' | 'advice', string> {
  const what = kind && name ? `${kind} ${name}` : "one of the bundle's objects";
  const webhook = /failed calling webhook "([^"]{1,253})"/.exec(message)?.[1];
  if (webhook)
    return {
      what,
      why: `, because the admission webhook ${webhook} does not answer`,
      advice: `Bring that webhook back, or delete its configuration if whatever served it is gone. ${then}`,
    };
  if (POLICY.test(message)) {
    const advice = `Meet what the message demands, or ask the owner of that policy for an exception. ${then}`;
    return { what, why: ', because a policy or a quota of this cluster refuses it', advice };
  }
  const field = / is invalid: \[?([\w.[\]-]{1,200}): /.exec(message)?.[1];
  const why = field ? `, because its ${field} ${IMMUTABLE.test(message) ? 'cannot be changed' : 'is not valid'}` : '';
  if (!IMMUTABLE.test(message))
    return { what, why, advice: 'The object is not valid on this cluster. Use another version, and tell its author.' };
  const advice =
    kind === 'CustomResourceDefinition'
      ? 'Only deleting the CRD would allow this change, and that destroys its resources. Stay on the version that ran, and ask its author for a way to migrate.'
      : `Delete ${what}, so that OLM can create it afresh. ${then}`;
  return { what, why, advice };
}
