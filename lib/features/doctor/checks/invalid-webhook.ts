import { evidenceOn } from '@/lib/base/check/finding';
import { webhookFaults } from '@/lib/preflight/checks/invalid-webhook';
import { doctorCheck } from '../check';
import { aboutCsv, failingCsvs, phaseEvidence } from '../csv-status';
import { incomingName } from '../extension';
import { isSameObject } from '../finding';
import { pinToInstalled } from '../repairs/extension';
import { goBack } from '../repairs/reinstall';

/** From `install/webhook.go`, and the API server's refusal of the configuration that OLM builds. */
const REFUSED =
  /conversion webhook|webhook rules cannot|does not own CRD|PreserveUnknownFields must be false|WebhookConfiguration\S* .{0,300}is invalid/is;

export default doctorCheck({
  rule: 'invalid-webhook',
  title: 'Invalid webhook',
  about: 'The CSV defines a webhook that OLM refuses.',
  severity: 'error',
  advice:
    'The fault is in the bundle, and no setting of the cluster avoids it. Use another version, and tell its author.',
  order: 290,
  extensionMessage:
    /conversion webhooks? ['"[]|webhook of type '|duplicate webhook|contains forbidden rule|multiple conversion webhook|preserveUnknownFields set to false/,
  inNamespace: (facts) =>
    failingCsvs(facts, ({ reason, message }) => reason === 'InvalidWebhookDescription' || REFUSED.test(message)).map(
      ({ csv, failure }) => {
        const about = aboutCsv(facts, csv);
        const [operator = csv] = about.operators ?? [];
        return {
          ...about,
          summary: `${csv.metadata.name} defines a webhook that OLM refuses to set up.`,
          evidence: [phaseEvidence(csv, failure), ...webhookFaults(csv).map((fault) => evidenceOn(csv, fault))],
          repairs: goBack(facts, facts.subscribersOf(csv)),
          destination: { page: 'uninstall', namespace: facts.namespace, name: operator.metadata.name },
          explains: ({ subject }) => isSameObject(subject, about.subject),
        };
      },
    ),
  inFailedExtension: ({ model }) => [
    {
      summary: `${incomingName(model)} defines a webhook that OLM v1 refuses to set up.`,
      repairs: pinToInstalled(model),
    },
  ],
});
