import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import { doctorCheck } from '../check';
import { isRunning } from '../csv-status';
import { reviewOfIncoming } from '../extension';
import { failuresOf } from '../plan-failure';
import { grantInstaller, installerEvidence } from '../repairs/extension';

export default doctorCheck({
  rule: 'installer-missing',
  title: 'Installer account missing',
  about: 'The service account that an OperatorGroup or an extension installs with does not exist.',
  severity: 'error',
  advice: 'Create the account, and grant it what the bundle needs.',
  order: 75,
  planMessage: /please make sure the service account exists/,
  extensionMessage:
    /service ?accounts? "[^"]*" not found|unable to authenticate .*ServiceAccount|due to missing ServiceAccount/i,
  inNamespace(facts) {
    const { groups, namespace, subscriptions } = facts;
    const group = groups.find(({ spec }) => spec?.serviceAccountName);
    const condition = trueCondition(group?.status?.conditions, 'OperatorGroupServiceAccount');
    // A plan keeps its message until OLM runs it again, so the group speaks first.
    const isRepaired = groups.length > 0 && !condition && (!group || group.status?.serviceAccountRef);
    const failures = isRepaired ? [] : failuresOf(facts, 'installer-missing');
    if (failures.length === 0 && !(condition && subscriptions.length > 0)) return [];
    const account = group?.spec?.serviceAccountName ?? /sa=(\S+)/.exec(failures[0]?.message ?? '')?.[1] ?? '';
    const isInstalling = failures.length > 0 || subscriptions.some((each) => !isRunning(facts, each));
    return [
      {
        severity: isInstalling ? undefined : 'warning',
        subject: group ? idOf(group) : failures[0]!.id,
        operators: subscriptions,
        summary: `OLM installs in ${namespace} as service account ${account}, which does not exist, so no plan there can run.`,
        evidence: [
          ...(group && condition
            ? [evidenceOn(group, `spec.serviceAccountName is ${account}`, condition.message)]
            : []),
          ...failures.map(({ evidence }) => evidence),
        ],
        advice: `Create service account ${account}, and grant it what the plans hold and what the operators ask for. Or remove serviceAccountName from the OperatorGroup, and OLM installs with its own rights.`,
      },
    ];
  },
  async inFailedExtension(facts) {
    const { model } = facts;
    const installer = (await reviewOfIncoming(facts))?.installer;
    return [
      {
        summary: `The installer account ${model.extension.spec?.serviceAccount?.name} does not exist in namespace ${model.namespace}.`,
        evidence: installerEvidence(model, installer),
        repairs: grantInstaller(model, 'Create the installer account', installer),
      },
    ];
  },
});
