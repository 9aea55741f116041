import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { doctorCheck } from '../check';
import { isGoDuration } from '../clock';
import { whatFollows } from '../repairs/subscription';

const SETTINGS = ['timeout', 'min-retry-interval'].map((name) => `operatorframework.io/bundle-unpack-${name}`);

/** `syncResolvingNamespace` reads both before it resolves, and gives up with no condition if it cannot. */
export default doctorCheck({
  rule: 'invalid-unpack-setting',
  title: 'Unpack setting cannot be parsed',
  about:
    "The OperatorGroup's annotation for the unpack timeout or retry interval is no duration, so OLM stops in silence.",
  severity: 'error',
  advice: 'Write it with a unit, such as 10m, or remove it.',
  order: 65,
  stopsResolution: true,
  inNamespace: (facts) =>
    (facts.subscriptions.length > 0 ? facts.groups : []).flatMap((group) => {
      const { name, annotations = {} } = group.metadata;
      const invalid = SETTINGS.filter((key) => key in annotations && !isGoDuration(annotations[key]!));
      if (invalid.length === 0) return [];
      const patch = { metadata: { annotations: Object.fromEntries(invalid.map((key) => [key, null])) } };
      const change = {
        title: 'Remove the setting',
        steps: [
          patchStep(RESOURCES.operatorGroups, group, patch, `Remove ${listOf(invalid)} from OperatorGroup ${name}.`),
        ],
        consequences: [whatFollows(facts, 'whatever is due')],
      };
      return {
        subject: idOf(group),
        summary: `OperatorGroup ${name} has an unpack setting that is no duration, so OLM installs and upgrades nothing in ${facts.namespace}.`,
        evidence: invalid.map((key) => evidenceOn(group, `${key} is "${annotations[key]}"`)),
        repairs: [{ id: 'remove-setting', kind: 'edit-operator-group', change }],
      };
    }),
});
