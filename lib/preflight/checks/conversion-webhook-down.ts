import { outOfReach } from '@/lib/base/check/fact';
import { evidenceOn } from '@/lib/base/check/finding';
import { sharedVersions } from '@/lib/base/kube/schema';
import {
  crdSubject,
  forEachUpdate,
  hasConversionWebhook,
  isConversionFailure,
  storedVersionsOf,
} from '../crd-replacements';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

export default bundleCheck({
  rule: 'conversion-webhook-down',
  title: 'Conversion webhook down',
  about:
    "OLM lists a CRD's resources at each version before it updates the CRD, and their conversion webhook does not answer. A snapshot cannot show this.",
  severity: 'error',
  advice: 'Bring the conversion webhook back first.',
  under: 'v0',
  run: ({ bundle, cluster }) =>
    forEachUpdate(bundle, cluster, (existing, planned, resourcesAt) =>
      sharedVersions(existing, planned).flatMap(({ name: version }): Seen | [] => {
        const { name } = existing.metadata;
        const list = resourcesAt(version);
        if (!list.known && isConversionFailure(existing, list)) {
          const summary = `OLM lists the resources of ${name} at ${version} before it updates the CRD, and their conversion webhook does not answer.`;
          const evidence = [evidenceOn(existing, `Its resources cannot be listed at ${version}.`, list.reason)];
          return { ...fails('the conversion webhook does not answer', summary, crdSubject(existing)), evidence };
        }
        if (!hasConversionWebhook(existing) || storedVersionsOf(existing).every((stored) => stored === version))
          return [];
        if (!list.known) return list;
        if (list.value.length === 0) return passes('No resource needs converting.');
        return cluster.isRecording
          ? outOfReach(`A snapshot cannot show whether the conversion webhook of ${name} answers.`)
          : passes('The resources can be listed at every version.');
      }),
    ),
});
