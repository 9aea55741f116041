import { labelOf } from '@/lib/catalog/labels';
import { maximaOfBundle, maximumAgainst } from '@/lib/state/max-openshift';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { eachBundleCheck } from '../package-check';

export default [
  eachBundleCheck({
    rule: 'invalid-min-kube-version',
    title: 'Invalid minKubeVersion',
    about: "A CSV's `minKubeVersion` is no full version, so it stays Pending on every cluster.",
    severity: 'warning',
    advice: 'Write spec.minKubeVersion with three parts, as in 1.27.0.',
    *run({ name, runsOn }, pkg) {
      if (checkMinKubeVersion(runsOn?.minKubeVersion, undefined) !== 'invalid') return;
      yield {
        summary: `OLM cannot read the minKubeVersion of ${labelOf(pkg, name)}, "${runsOn!.minKubeVersion}", so its CSV stays Pending on every cluster.`,
      };
    },
  }),
  eachBundleCheck({
    rule: 'invalid-max-openshift-version',
    title: 'Invalid olm.maxOpenShiftVersion',
    about:
      'The property is repeated or is not MAJOR.MINOR, so the operator blocks every minor upgrade of OpenShift. It is a note where only OLM v1 refuses the form.',
    severity: 'warning',
    advice: 'Give it once, as MAJOR.MINOR in quotes, such as "4.18".',
    *run(bundle, pkg) {
      if (!bundle.otherProperties) return;
      // No maximum lies below this release, so what still blocks it is a value that cannot be used.
      const [v0, v1] = (['v0', 'v1'] as const).map((olm) => maximumAgainst(maximaOfBundle(bundle), [0, 0], olm));
      if (v0) yield { summary: `${labelOf(pkg, bundle.name)} ${v0}.` };
      else if (v1) yield { severity: 'info', summary: `${labelOf(pkg, bundle.name)} ${v1} under OLM v1.` };
    },
  }),
];
