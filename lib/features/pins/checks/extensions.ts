import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import { unsupportedIn } from '@/lib/resolver/v1/unsupported';
import { isUsable, manifestCheck, obstaclesUnder } from '../facts';

const packageOf = ({ spec }: ClusterExtension): string | undefined => spec?.source?.catalog?.packageName;

export default [
  manifestCheck({
    rule: 'invalid-version',
    title: 'Invalid version',
    about: "The API server would refuse an extension's `version`.",
    severity: 'error',
    advice: 'Write a version such as "1.2.0", or a range such as ">=1.2.0 <2.0.0".',
    *run(facts) {
      const fault = facts.faults.find(({ path }) => path === 'spec.source.catalog.version');
      if (fault) yield { subject: facts.subject, summary: fault.summary, advice: fault.advice };
      yield* obstaclesUnder('invalid-version', facts);
    },
  }),
  manifestCheck({
    rule: 'unsupported-bundle',
    title: 'Bundle unsupported by OLM v1',
    about: 'A bundle on the way has a dependency or an APIService, or no install mode that OLM v1 can use.',
    severity: 'error',
    advice: 'Run this version under OLM v0, or pin one that OLM v1 supports.',
    *run(facts) {
      const { subject, object, extensions, bundles, installed } = facts;
      yield* obstaclesUnder('unsupported-bundle', facts);
      if (!extensions) return;
      const watched = (object as ClusterExtension).spec?.config?.inline?.watchNamespace as string | undefined;
      for (const bundle of bundles.filter(({ version }) => version !== installed)) {
        // Whether it can watch that one namespace is a rule of its own.
        const [refusal] = unsupportedIn(bundle).filter(({ reason }) => !watched || reason !== 'install-mode');
        if (refusal) return yield { subject, summary: `${bundle.name} ${refusal.words}.` };
      }
    },
  }),
  manifestCheck({
    rule: 'ownership-conflict',
    title: 'Object has another owner',
    about: 'Two ClusterExtensions install one package, and OLM v1 lets only one own its objects.',
    severity: 'error',
    advice: 'Keep one.',
    *run(facts) {
      const { subject, object, extensions = [] } = facts;
      const name = isUsable(facts, 'spec.source.catalog.packageName') && packageOf(object as ClusterExtension);
      const twins = new Set(extensions.filter((each) => packageOf(each) === name).map(({ metadata }) => metadata.name));
      if (twins.size === 0) return;
      const summary = `ClusterExtension ${listOf([...twins])} also installs ${name}, and OLM v1 lets only one own its objects.`;
      yield { subject, summary };
    },
  }),
];
