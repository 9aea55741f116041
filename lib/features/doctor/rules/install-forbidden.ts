import { evidenceOn } from '@/lib/base/check/finding';
import type { Rule } from '../exam';
import { aboutFailure, failuresOf } from '../plan-failure';

/** No repair is offered: which rights an installer gets is for an admin to decide. */
export const installForbidden: Rule = (exam) =>
  failuresOf(exam, 'install-forbidden').map((failure) => {
    const [, verb, resource] = /cannot (\w+) resource "([^"]+)"/.exec(failure.message) ?? [];
    const group = exam.groups.find(({ spec }) => spec?.serviceAccountName);
    const account = group?.spec?.serviceAccountName ?? failure.plan?.status?.attenuatedServiceAccountRef?.name;
    const about = aboutFailure(failure);
    return {
      cause: 'install-forbidden',
      ...about,
      summary: `OLM installs here${account ? ` as service account ${account}` : ''}, and may not ${verb ? `${verb} ${resource}` : 'create what the plan holds'}.`,
      evidence: [...about.evidence, ...(group ? [evidenceOn(group, `spec.serviceAccountName is ${account}`)] : [])],
      advice: account
        ? `Grant service account ${account} the right to create everything in the plan, and every right that the operator itself asks for. OLM then retries by itself.`
        : 'Change the rule that the message names, so that it allows the step. OLM keeps retrying.',
      destination: failure.plan && { page: 'plan', namespace: exam.namespace, name: failure.id.name },
    };
  });
