import { listOf } from '@/lib/base/text/words';
import { maximaOfBundle, maximumAgainst } from '@/lib/state/max-openshift';
import { bundleManifestCheck } from '../manifest-check';

export default bundleManifestCheck({
  rule: 'v1beta1-crd',
  title: 'CRD in a removed API',
  about:
    'A CRD is written in `apiextensions.k8s.io/v1beta1`, which Kubernetes 1.22 removed. It is a note where the bundle stops at OpenShift 4.8.',
  severity: 'warning',
  advice: 'Write it in apiextensions.k8s.io/v1, or leave the bundle out of catalogs for OpenShift 4.9 and later.',
  *alone({ bundle, crds }) {
    const names = crds.flatMap(({ apiVersion, metadata }) =>
      apiVersion === 'apiextensions.k8s.io/v1beta1' ? metadata.name : [],
    );
    if (names.length === 0) return;
    yield {
      summary: `apiextensions.k8s.io/v1beta1 is gone since Kubernetes 1.22, so OLM cannot create the CRD ${listOf(names, 3)} there.`,
      severity: maximumAgainst(maximaOfBundle(bundle), [4, 9], 'v0') ? 'info' : 'warning',
      object: { kind: 'CustomResourceDefinition', name: names[0] },
    };
  },
});
