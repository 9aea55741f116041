import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { restorable } from '@/lib/state/restorable';
import { doctorCheck } from '../check';
import { failingCsvs, phaseEvidence } from '../csv-status';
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

export default doctorCheck({
  rule: 'invalid-subscription-config',
  title: 'Invalid Subscription config',
  about: "The Subscription's `spec.config` makes the Deployment invalid.",
  severity: 'error',
  advice: 'Correct that key of spec.config, or remove it.',
  order: 300,
  inNamespace: (facts) =>
    failingCsvs(facts, ({ message }) => /Deployment.{0,300} is invalid/s.test(message)).flatMap(({ csv, failure }) =>
      facts.subscribersOf(csv).flatMap((subscription) => {
        const config = subscription.spec?.config ?? {};
        const keys = Object.keys(FIELDS).filter((key) => config[key] && FIELDS[key]!.test(failure.message ?? ''));
        if (keys.length === 0) return [];
        const fields = listOf(keys.map((key) => `spec.config.${key}`));
        return {
          subject: idOf(subscription),
          operators: [subscription],
          summary: `The API server refuses the Deployment of ${csv.metadata.name}, because of ${fields} in Subscription ${subscription.metadata.name}.`,
          evidence: [
            phaseEvidence(csv, failure),
            ...keys.map((key) => evidenceOn(subscription, `It sets spec.config.${key}`)),
          ],
          advice: `Correct ${fields}, as the message says. OLM then creates the Deployment by itself.`,
          repairs: [removeKeys(subscription, keys, fields)],
          explains: ({ subject }) => isSameObject(subject, idOf(csv)),
        };
      }),
    ),
});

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
