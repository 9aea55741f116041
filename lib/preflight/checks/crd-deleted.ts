import { RESOURCES } from '@/lib/base/kube/resources';
import { reasonNotToDelete } from '@/lib/state/crd-ownership';
import { deletedCrds } from '../crd-replacements';
import { operatorIdOf, unreadSteps } from '../rollout';
import { bundleCheck, passes, type Seen } from '../upgrade-check';

export default bundleCheck({
  rule: 'crd-deleted',
  title: 'Upgrade deletes a CRD',
  about:
    'The new bundle no longer ships a CRD, so OLM v1 deletes it with all its resources. Nobody can approve that where another operator uses the CRD.',
  severity: 'error',
  advice: 'Save its resources first, or stay at the installed version.',
  appliesTo: ({ bundle }) => bundle.installedCrds !== undefined,
  run: ({ bundle, cluster }) => [
    ...unreadSteps(bundle),
    ...(bundle.installedCrds!.known ? [] : [bundle.installedCrds!]),
    ...deletedCrds(bundle).map((name): Seen => {
      const ownership = cluster.ownership?.get(name);
      const kept = ownership && reasonNotToDelete(ownership, operatorIdOf(bundle));
      const found = { subject: { kind: RESOURCES.crds.kind, name }, brief: 'deletes a CRD and its resources' };
      return kept
        ? { ...found, summary: `${kept} So this upgrade, which deletes it, is refused.`, override: 'none' }
        : {
            ...found,
            summary: `OLM v1 deletes ${name}, which the new version no longer ships, and every resource of that kind.`,
          };
    }),
    passes('It ships every CRD of the installed version.'),
  ],
});
