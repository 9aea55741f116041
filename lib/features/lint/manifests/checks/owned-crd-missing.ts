import { versionsOf } from '@/lib/base/kube/schema';
import { bundleManifestCheck } from '../manifest-check';

/** Mirrors `AllProvidedAPIsInBundle`. A catalog that is already rendered has got past it. */
export default bundleManifestCheck({
  rule: 'owned-crd-missing',
  title: 'Owned CRD is not in the bundle',
  about: 'The CSV owns a CRD, or a version of one, that the bundle does not ship. opm refuses to render such a folder.',
  severity: 'error',
  advice:
    'Add the CRD to manifests/, or correct its name, version and kind under spec.customresourcedefinitions.owned.',
  *alone({ csv, crds, places }) {
    for (const { name, version, kind } of csv.spec?.customresourcedefinitions?.owned ?? []) {
      const named = crds.filter(({ spec }) => `${spec?.names?.plural}.${spec?.group}` === name);
      const ofKind = named.filter(({ spec }) => spec?.names?.kind === kind);
      if (ofKind.some((crd) => versionsOf(crd).some((each) => each.name === version))) continue;
      const lack =
        named.length === 0
          ? ', which the bundle does not ship'
          : ofKind.length === 0
            ? ` as kind ${kind}, but that CRD's kind is ${named[0]!.spec?.names?.kind}`
            : ` at version ${version}, which that CRD does not list`;
      yield { summary: `The CSV owns the CRD ${name}${lack}.`, severity: places ? 'error' : 'warning' };
    }
  },
});
