import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { memoize } from '@/lib/base/memoize';
import { countOf } from '@/lib/base/text/words';
import { crdsAsApplied } from '@/lib/preflight/v1/crd-report';
import { compareCrds, describeCrdChange } from '@/lib/preflight/v1/crd-safety';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { bundleManifestCheck } from '../manifest-check';
import { withoutLabels } from '../preflight';

const TO_SERVE_V1 = {
  dependency: 'To serve OLM v1, drop the dependency and have users install it themselves.',
  'install-mode': 'To serve OLM v1, support the AllNamespaces install mode.',
  'api-service': 'To serve OLM v1, have the operator create the APIService itself.',
};

const refusalOf = memoize((after: Crd) =>
  memoize((before: Crd): string | undefined => {
    const [first, ...rest] = compareCrds(before, after).filter(({ v1Safe }) => !v1Safe);
    const more = rest.length > 0 ? `, and ${countOf(rest.length, 'more change')}` : '';
    return (
      first &&
      `OLM v1 refuses the update of CustomResourceDefinition ${after.metadata.name} (${describeCrdChange(first)}${more}).`
    );
  }),
);

export default [
  bundleManifestCheck({
    rule: 'unsupported-bundle',
    title: 'Bundle unsupported by OLM v1',
    about: "OLM v1 would refuse a channel's head, for its dependencies, install modes or APIServices.",
    severity: 'info',
    advice: 'To serve OLM v1, support AllNamespaces, and declare no dependency and no APIService.',
    alone: ({ bundle, csv, isHead }) =>
      (isHead ? [...unsupportedDependencies(bundle), ...unsupportedInCsv(csv.spec ?? {})] : []).map(
        ({ reason, words }) => ({ summary: `The bundle ${words}.`, advice: TO_SERVE_V1[reason] }),
      ),
  }),
  bundleManifestCheck({
    rule: 'crd-upgrade-unsafe',
    title: 'CRD fails the safety check',
    about: "OLM v1 would refuse a CRD's change along a hop.",
    severity: 'info',
    advice: 'Make such changes in a new version of the API.',
    hop: {
      aspect: ({ objects }) => crdsAsApplied(objects).map((crd) => withoutLabels({ ...crd, status: undefined })),
      *run(after, before) {
        const old = new Map(before.map((crd) => [crd.metadata.name, crd as Crd]));
        for (const crd of after as Crd[]) {
          const { name } = crd.metadata;
          const summary = old.has(name) && refusalOf(crd)(old.get(name)!);
          if (summary) yield { summary, object: { kind: crd.kind, name }, flagAdvice: 'olmscope crds lists them all.' };
        }
      },
    },
  }),
];
