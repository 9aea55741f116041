import { evidenceOn } from '@/lib/base/check/finding';
import { webhookFaults } from '@/lib/preflight/checks/invalid-webhook';
import { aboutCsv, failingCsvs, phaseEvidence } from '../csv-status';
import type { Rule } from '../exam';
import { isSameObject } from '../finding';
import { goBack } from '../repairs/reinstall';

/** From `install/webhook.go`, and the API server's refusal of the configuration that OLM builds. */
const REFUSED =
  /conversion webhook|webhook rules cannot|does not own CRD|PreserveUnknownFields must be false|WebhookConfiguration\S* .{0,300}is invalid/is;

export const invalidWebhook: Rule = (exam) =>
  failingCsvs(exam, ({ reason, message }) => reason === 'InvalidWebhookDescription' || REFUSED.test(message)).map(
    ({ csv, failure }) => {
      const about = aboutCsv(exam, csv);
      const [operator = csv] = about.subjects ?? [];
      return {
        cause: 'invalid-webhook',
        ...about,
        summary: `${csv.metadata.name} defines a webhook that OLM refuses to set up.`,
        evidence: [phaseEvidence(csv, failure), ...webhookFaults(csv).map((fault) => evidenceOn(csv, fault))],
        advice:
          'The fault is in the bundle, and no setting of the cluster avoids it. Use another version, and tell its author.',
        repairs: goBack(exam, exam.subscribersOf(csv)),
        destination: { page: 'uninstall', namespace: exam.namespace, name: operator.metadata.name },
        explains: ({ object }) => isSameObject(object, about.object),
      };
    },
  );
