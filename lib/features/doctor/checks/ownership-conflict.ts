import { evidenceOn } from '@/lib/base/check/finding';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { deleteStep } from '@/lib/changes/steps';
import { ADOPTION_CONSEQUENCE, adoptionSteps } from '@/lib/changes/v1/extension';
import { describeConflict } from '@/lib/preflight/v1/ownership';
import { doctorCheck } from '../check';
import { reviewOfIncoming } from '../extension';
import { hopsAhead, retryStep, type ExtensionRepair } from '../repairs/extension';

export default doctorCheck({
  rule: 'ownership-conflict',
  title: 'Object has another owner',
  about: 'An object of the bundle exists, and this extension did not make it.',
  severity: 'error',
  advice: 'Let the extension adopt the object, or remove its other owner.',
  order: 160,
  extensionMessage: /cannot be managed by operator-controller|invalid ownership metadata|object collision/,
  async inFailedExtension(facts) {
    const { model, message } = facts;
    const { name, namespace, extension, installed } = model;
    const conflicts = (await reviewOfIncoming(facts))?.conflicts ?? [];
    const [, kind = 'An object', object = 'of the bundle'] =
      /(\w+) ['"]([^'"]+)['"][^:]* (?:already )?exists/.exec(message) ?? [];
    const csv = conflicts.flatMap(({ csvs }) => csvs)[0];
    const repairs: ExtensionRepair[] = [];
    if (conflicts.length > 0 && conflicts.every(({ owner }) => !owner)) {
      const steps = [...adoptionSteps(name, namespace, conflicts), retryStep(model)];
      repairs.push({
        id: 'adopt',
        kind: 'adopt',
        change: { title: 'Let the extension adopt them', steps, consequences: [ADOPTION_CONSEQUENCE] },
        hops: hopsAhead(model),
        clears: ['ownership-conflict'],
      });
    } else if (!installed) {
      const steps = [
        deleteStep(CLUSTER_EXTENSIONS, extension, `Delete ClusterExtension ${name}, and leave every object.`, {
          orphan: true,
        }),
      ];
      const consequences = ['It has installed nothing, so nothing stops.'];
      repairs.push({
        id: 'delete-extension',
        kind: 'delete-extension',
        change: { title: 'Delete the extension', steps, consequences },
      });
    }
    return [
      {
        summary: csv
          ? `OLM v0 runs ${csv.metadata.name} in ${csv.metadata.namespace}, and OLM v1 does not take over its objects.`
          : `${kind} ${object} exists already, and OLM v1 does not take over what it did not make.`,
        evidence: conflicts.map((conflict) => evidenceOn(conflict.object, describeConflict(conflict))),
        advice: csv
          ? 'Delete this extension. To hand the operator over with its resources, use Move to v1 on its page.'
          : 'If nothing else owns the object, let the extension adopt it. Otherwise remove its owner, or this extension. Deleting a CRD deletes its resources.',
        repairs,
      },
    ];
  },
});
