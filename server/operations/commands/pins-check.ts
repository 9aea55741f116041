import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { countOf, listOf } from '@/lib/base/text/words';
import { ofKind } from '@/lib/features/pins/check';
import type { Declared } from '@/lib/features/pins/manifests';
import type { PinFinding } from '@/lib/features/pins/problem';
import { checkRepository } from '@/server/features/pins/check-repository';
import { readRepository } from '@/server/features/pins/read-repository';
import { nameOfInput } from '@/server/sources/read-text';
import { command } from '../command';
import { fileOperands, toggle } from '../fields';

export default command({
  about: 'check Subscriptions, their pins and ClusterExtensions in git against catalogs',
  example: 'olmscope pins check overlays/prod --catalog olm/operators=./catalog',
  input: z.object({
    paths: fileOperands('<path...>', 'files, folders or kustomizations, or - for standard input'),
    allowRemote: toggle("let kustomize fetch a kustomization's remote bases and files", { isLocal: true }),
  }),
  reply: z.object({
    findings: z.array(z.object({ rule: z.string(), severity: z.string(), namespace: z.string().nullable(), subscription: z.string().nullable(), message: z.string() })),
  }),
  namesCatalogs: true,
  uncheckedRules: ['not-checked'],
  async run(caller, { paths, ...options }) {
    const { namespace } = options;
    const hasCluster = caller.namesCluster;
    const flags = caller.namedCatalogs();
  if (!hasCluster && flags.length === 0) {
    throw new Failure(
      'invalid',
      'Name the catalogs with --catalog or --cluster-catalog, or a cluster with --kubeconfig, --context or --snapshot.',
    );
  }
  if ([...paths, ...flags.map(({ location }) => location)].filter((path) => path === '-').length > 1) {
    throw new Failure('invalid', 'Standard input can be read only once.');
  }
  const repository = await readRepository(paths, options);
  const sets = repository.sets.map((set) => set.flatMap((each) => placedIn(each, namespace)));
  const unread = (['failed', 'skipped'] as const).flatMap((kind) =>
    repository[kind].map((each): PinFinding => {
      return {
        rule: 'not-checked',
        severity: kind === 'failed' ? 'error' : 'warning',
        namespace: null,
        subscription: null,
        ...each,
      };
    }),
  );
  const checked = ['Subscription', 'ClusterExtension'].flatMap((kind) => {
    const { length } = ofKind(sets.flat(), kind);
    return length > 0 ? countOf(length, kind) : [];
  });
  if (checked.length === 0) {
    unread.forEach(({ message }) => caller.say(message));
    const where = `${listOf(paths.map(nameOfInput))}${namespace ? `, for namespace ${namespace}` : ''}`;
    throw new Failure('invalid', `Nothing was checked: no Subscription or ClusterExtension was found in ${where}.`);
  }

    // The manifests may be the ones that create the namespace.
    const session = await caller.session({ catalogsSuffice: true, needsNamespace: false });
    const supplied = flags.map(({ id }) => id).filter((id) => id.namespace !== CLUSTER_CATALOG_NAMESPACE);
    const found = await checkRepository(session, sets, { supplied, hasCluster });
    const findings = [...found, ...unread];
    const count = (wanted: string): string =>
      countOf(findings.filter(({ severity }) => severity === wanted).length, wanted);
    const reason = `Not all of ${listOf([...new Set(unread.map(({ file }) => file ?? ''))])} was checked.`;
    return {
      reply: { findings },
      text: () => findings.map(lineOf),
      notes: [`${listOf(checked)}: ${count('error')}, ${count('warning')}.`],
      fails: found.some(({ severity }) => severity === 'error'),
      unchecked: unread.length > 0 ? [{ rule: 'not-checked', reason }] : [],
    };
  },
});

/** Gives a namespaced object its namespace, and leaves out what belongs to another than `only`. */
function placedIn({ object, file }: Declared, only: string | undefined): Declared[] {
  if (object.kind === 'Namespace' || object.kind === 'ClusterCatalog') return [{ object, file }];
  const isExtension = object.kind === 'ClusterExtension';
  const namespace =
    (isExtension ? (object.spec as { namespace?: string }) : object.metadata).namespace || only || 'default';
  if (only && namespace !== only) return [];
  return [{ object: isExtension ? object : { ...object, metadata: { ...object.metadata, namespace } }, file }];
}

function lineOf({ severity, rule, namespace, subscription, kind, file, message }: PinFinding): string {
  if (subscription === null) return `${severity} ${rule}: ${message}`;
  return `${severity} ${rule} ${kind === 'Subscription' ? namespace : kind}/${subscription}: ${message} (${file})`;
}
