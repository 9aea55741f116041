import type { ClusterServiceVersion, WebhookDefinition } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { crdNamesOf } from '@/lib/state/operator';
import { bundleCheck, fails, passes } from '../upgrade-check';

const ADMISSION_KINDS = ['*', 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

/** Why OLM refuses a CSV's webhooks. Mirrors `ValidWebhookRules` and `createOrUpdateConversionWebhook`. */
export function webhookFaults(csv: ClusterServiceVersion): string[] {
  const webhooks = csv.spec?.webhookdefinitions ?? [];
  const deployments = csv.spec?.install?.spec?.deployments?.map(({ name }) => name);
  const names = webhooks.map(({ generateName }) => generateName ?? '');
  const faults = webhooks.flatMap((webhook, index) =>
    [
      ...(names.indexOf(names[index]!) < index ? ['has the name of another webhook'] : []),
      ...(deployments?.includes(webhook.deploymentName ?? '') === false
        ? [`names the Deployment "${webhook.deploymentName ?? ''}", which the CSV does not have`]
        : []),
      ...ruleFaults(webhook),
      ...(webhook.type === 'ConversionWebhook' ? conversionFaults(webhook, csv) : []),
    ].map((fault) => `The webhook ${names[index] || `at position ${index + 1}`} ${fault}.`),
  );
  return [...new Set(faults)];
}

function ruleFaults({ rules = [] }: WebhookDefinition): string[] {
  return rules.flatMap(({ apiGroups = [], resources = [] }) => {
    if (apiGroups.includes('*')) return 'intercepts every API group, which OLM forbids';
    if (apiGroups.includes('operators.coreos.com')) return "intercepts OLM's own API group, which OLM forbids";
    const isOfWebhooks =
      apiGroups.includes('admissionregistration.k8s.io') && resources.some((each) => ADMISSION_KINDS.includes(each));
    return isOfWebhooks ? 'intercepts webhook configurations, which OLM forbids' : [];
  });
}

function conversionFaults({ conversionCRDs = [] }: WebhookDefinition, { spec }: ClusterServiceVersion): string[] {
  const isSingleton = (spec?.installModes ?? []).every(
    ({ type, supported }) => (type === 'AllNamespaces') === !!supported,
  );
  const foreign = conversionCRDs.filter((name) => !crdNamesOf(spec).includes(name));
  return [
    !isSingleton &&
      'converts resources, which OLM allows only in a CSV that supports AllNamespaces and no other install mode',
    conversionCRDs.length === 0 && 'converts resources, but names no CRD',
    foreign.length > 0 && `converts ${listOf(foreign)}, which the CSV does not own`,
  ].filter((fault) => fault !== false);
}

export default bundleCheck({
  rule: 'invalid-webhook',
  title: 'Invalid webhook',
  about: 'OLM refuses a webhook, such as a conversion webhook in a CSV that supports more than AllNamespaces.',
  severity: 'error',
  advice: "Choose another version, and tell the operator's authors.",
  run: ({ bundle: { next } }) => {
    if (!next.known) return [next];
    if (!next.value.spec?.webhookdefinitions?.length) return [];
    const faults = webhookFaults(next.value).map((fault) => fails('OLM refuses one of its webhooks', fault));
    return [...faults, passes('OLM accepts its webhooks.')];
  },
});
