import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { restorable } from '@/lib/state/restorable';
import { failingCsvs, phaseEvidence } from '../csv-status';
import type { Rule } from '../exam';
import { isSameObject, type Repair } from '../finding';

/** For each key of `spec.config`, the fields of the Deployment that OLM writes it into. */
const FIELDS: Record<string, RegExp> = {
  volumeMounts: /\.volumeMounts\b/,
  volumes: /\.volumes\b/,
  env: /\.env\[/,
  envFrom: /\.envFrom\b/,
  resources: /\.resources\b/,
  tolerations: /\.tolerations\b/,
  nodeSelector: /\.nodeSelector\b/,
  affinity: /\.affinity\b/,
  annotations: /\.annotations\b/,
};

export const invalidSubscriptionConfig: Rule = (exam) =>
  failingCsvs(exam, ({ message }) => /Deployment.{0,300} is invalid/s.test(message)).flatMap(({ csv, failure }) =>
    exam.subscribersOf(csv).flatMap((subscription) => {
      const config = subscription.spec?.config ?? {};
      const keys = Object.keys(FIELDS).filter((key) => config[key] && FIELDS[key]!.test(failure.message ?? ''));
      if (keys.length === 0) return [];
      const fields = listOf(keys.map((key) => `spec.config.${key}`));
      return {
        cause: 'invalid-subscription-config',
        object: idOf(subscription),
        subjects: [subscription],
        summary: `The API server refuses the Deployment of ${csv.metadata.name}, because of ${fields} in Subscription ${subscription.metadata.name}.`,
        evidence: [
          phaseEvidence(csv, failure),
          ...keys.map((key) => evidenceOn(subscription, `It sets spec.config.${key}`)),
        ],
        advice: `Correct ${fields}, as the message says. OLM then creates the Deployment by itself.`,
        repairs: [removeKeys(subscription, keys, fields)],
        explains: ({ object }) => isSameObject(object, idOf(csv)),
      };
    }),
  );

function removeKeys(subscription: Subscription, keys: string[], fields: string): Repair {
  const { name } = subscription.metadata;
  const config = Object.fromEntries(keys.map((key) => [key, null]));
  return {
    id: 'remove-config',
    kind: 'edit-subscription',
    change: {
      title: `Remove ${fields}`,
      steps: [
        patchStep(
          RESOURCES.subscriptions,
          subscription,
          { spec: { config } },
          `Remove ${fields} from Subscription ${name}.`,
        ),
      ],
      consequences: [`The operator starts without anything that ${fields} gave it, the valid entries included.`],
      attachments: [{ title: `Subscription ${name}, as it was`, object: restorable(subscription) }],
    },
  };
}
