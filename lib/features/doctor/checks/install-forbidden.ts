import { evidenceOn } from '@/lib/base/check/finding';
import { describeRights } from '@/lib/preflight/v1/installer-rights';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, failingCsvs, phaseEvidence } from '../csv-status';
import { reviewOfIncoming } from '../extension';
import type { OlmNamespaceFacts } from '../facts';
import { aboutFailure, failuresOf } from '../plan-failure';
import { grantInstaller, installerEvidence } from '../repairs/extension';
import { reinstallAll } from '../repairs/reinstall';

/** No repair is offered: which rights an installer gets is for an admin to decide. */
export default doctorCheck({
  rule: 'install-forbidden',
  title: 'Install forbidden',
  about: 'The account that OLM installs with may not create what the bundle holds.',
  severity: 'error',
  advice: 'Grant the account what the bundle needs.',
  order: 220,
  planMessage: /\bforbidden\b/,
  extensionMessage: /is forbidden: [uU]ser |pre-authorization failed|attempting to grant RBAC/,
  inNamespace: (facts) => [
    ...ofCsvs(facts),
    ...failuresOf(facts, 'install-forbidden').map((failure): DoctorFault => {
      const group = facts.groups.find(({ spec }) => spec?.serviceAccountName);
      const account = group?.spec?.serviceAccountName ?? failure.plan?.status?.attenuatedServiceAccountRef?.name;
      const about = aboutFailure(failure);
      return {
        ...about,
        summary: `OLM installs here${account ? ` as service account ${account}` : ''}, and may not ${refusedIn(failure.message)}.`,
        evidence: [...about.evidence, ...(group ? [evidenceOn(group, `spec.serviceAccountName is ${account}`)] : [])],
        advice: account
          ? `Grant service account ${account} the right to create everything in the plan, and every right that the operator itself asks for. OLM then retries by itself.`
          : 'Change the rule that the message names, so that it allows the step. OLM keeps retrying.',
        destination: failure.plan && { page: 'plan', namespace: facts.namespace, name: failure.id.name },
      };
    }),
  ],
  async inFailedExtension(facts) {
    const { model } = facts;
    const installer = (await reviewOfIncoming(facts))?.installer;
    const lacks =
      installer?.missing.known && installer.missing.value.length > 0 && describeRights(installer.missing.value);
    return [
      {
        summary: `The installer account ${model.extension.spec?.serviceAccount?.name} lacks rights that the bundle needs${lacks ? `: it may not ${lacks}` : ''}.`,
        evidence: installerEvidence(model, installer),
        repairs: grantInstaller(model, 'Grant what the bundle needs', installer),
      },
    ];
  },
});

/** OLM creates a CSV's Deployments with the same account, and does not try again after it is refused. */
function ofCsvs(facts: OlmNamespaceFacts): DoctorFault[] {
  const account = facts.groups.find(({ spec }) => spec?.serviceAccountName)?.spec?.serviceAccountName;
  return failingCsvs(facts, ({ message }) => /is forbidden: [uU]ser |attempting to grant RBAC/.test(message)).map(
    ({ csv, failure }) => {
      const about = aboutCsv(facts, csv);
      return {
        ...about,
        summary: `OLM installs ${csv.metadata.name}${account ? ` as service account ${account}` : ''}, and may not ${refusedIn(failure.message)}.`,
        evidence: [phaseEvidence(csv, failure)],
        advice: `Grant ${account ? `service account ${account}` : 'the account that the message names'} that right. If the CSV then stays Failed, reinstall it.`,
        repairs: reinstallAll(facts, about.operators),
      };
    },
  );
}

function refusedIn(message = ''): string {
  const [, verb, resource] = /cannot (\w+) resource "([^"]+)"/.exec(message) ?? [];
  return verb ? `${verb} ${resource}` : 'create what the bundle holds';
}
