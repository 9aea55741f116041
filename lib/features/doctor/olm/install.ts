import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import type { CustomResourceDefinition, Deployment } from '@/lib/base/kube/builtin';
import { gvkOf, isKubeObject, isRecord, keyOf, type KubeObject, type ObjectMeta } from '@/lib/base/kube/objects';
import type { CatalogSource, ClusterServiceVersion } from '@/lib/base/kube/olm';
import { OLM_RESOURCES, refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Change, Step } from '@/lib/changes/change';
import { operatorRuns, type Expectation } from '@/lib/changes/expectation';
import { createStep, patchStep } from '@/lib/changes/steps';
import type { OlmReport } from './inspect';
import { mayInstall } from './next-steps';

/** What a policy demands of every namespace. */
export type NamespaceMarks = Required<Pick<ObjectMeta, 'labels' | 'annotations'>>;

type Planned = ReleaseObject & { existing?: KubeObject };

const TITLE = 'Install OLM';
const refuse = (refusal: string): Change => ({ title: TITLE, steps: [], refusal });

/** Why OLM may not be installed here, whatever the files hold. */
export function refusalToInstall(olm: OlmReport): Change | undefined {
  if (mayInstall(olm)) return undefined;
  if (olm.distribution === 'OpenShift')
    return refuse('OpenShift installs and restores OLM itself, and upstream manifests would break it.');
  return refuse(
    olm.generations.v0 === 'present'
      ? 'No part of OLM is known to be missing. This does not upgrade or replace an installation.'
      : 'Whether OLM is already installed cannot be read, so nothing is installed over it.',
  );
}

/** Creates what is missing and keeps what exists, which OLM's own installer refuses to do. */
export function olmInstallChange(olm: OlmReport, release: Planned[], marks: NamespaceMarks): Change {
  const ofKind = <T extends KubeObject>(kind: string): T[] =>
    release.filter(({ type }) => type.kind === kind).map(({ object }) => object as T);
  const [server] = ofKind<ClusterServiceVersion>('ClusterServiceVersion');
  const version = server?.metadata.labels?.['olm.version'] ?? server?.spec?.version;
  const obstacle = obstacleIn(olm, release, version);
  if (obstacle) return refuse(obstacle);

  const kept = release.filter(({ existing, type }) => existing && type.kind !== 'Namespace');
  const created = release.filter(({ existing }) => !existing);
  const images = ofKind<Deployment>('Deployment')
    .flatMap(({ spec }) => spec?.template?.spec?.containers ?? [])
    .flatMap(({ image }) => image ?? []);
  const catalogs = created.flatMap(({ object }) => (object.kind === 'CatalogSource' ? (object as CatalogSource) : []));
  return {
    title: version ? `${TITLE} ${version}` : TITLE,
    steps: release.flatMap((planned) => stepFor(planned, marks)),
    consequences: [
      `OLM runs ${listOf([...new Set(images)])} with every right in the cluster, so use only files that you trust.`,
      ...(kept.length > 0
        ? [
            `${countOf(kept.length, 'object exists already, and stays as it is', 'objects exist already, and stay as they are')}: ${listOf(
              kept.map(({ object }) => `${object.kind} ${object.metadata.name}`),
              8,
            )}.`,
          ]
        : []),
      ...(olm.generations.v0 === 'present'
        ? ['Once its controllers run, OLM acts on any Subscription that is left, and Automatic ones upgrade.']
        : []),
      ...catalogs.map(
        ({ metadata, spec }) =>
          `It adds catalog ${metadata.name}, from ${spec?.image ?? spec?.address}. If the cluster cannot reach that, remove the catalog: until it is ready OLM installs nothing.`,
      ),
    ],
    expected: [
      ...ofKind<Deployment>('Deployment').map((deployment): Expectation => ({
        kind: 'condition',
        words: `Deployment ${deployment.metadata.name} is Available.`,
        target: refOf(RESOURCES.deployments, deployment),
        condition: 'Available',
      })),
      ...(server ? [operatorRuns(server.metadata.namespace!, server.metadata.name)] : []),
    ],
  };
}

function obstacleIn(olm: OlmReport, release: Planned[], version: string | undefined): string | undefined {
  const has = (kind: string, name: string): boolean =>
    release.some(({ object }) => object.kind === kind && object.metadata.name === name);
  const lacking = olm.parts.filter(
    ({ group, status, object }) => group === 'CRDs' && status === 'missing' && !has(object.kind, object.name),
  );
  const hasCrds = release.some(({ type }) => type.kind === RESOURCES.crds.kind);
  if (!has('Deployment', 'olm-operator') || !has('Deployment', 'catalog-operator')) {
    return "The files lack OLM's two Deployments. Add the release's olm.yaml.";
  }
  if (!hasCrds && (lacking.length > 0 || olm.generations.v0 === 'absent'))
    return "The files lack OLM's CRDs. Add the release's crds.yaml.";
  const leaving = release.find(({ existing }) => existing?.metadata.deletionTimestamp)?.object;
  if (leaving) return `${leaving.kind} ${leaving.metadata.name} is being deleted. Wait until it is gone.`;

  const bare = (text: string): string => text.replace(/^v/, '');
  if (olm.version && version && bare(olm.version) !== bare(version)) {
    return `What is installed is OLM ${olm.version}, and the files are of ${version}. Supply the files of the installed release, so that its parts fit together.`;
  }
  const home = release.find(({ object }) => object.kind === 'Deployment')!.object.metadata.namespace;
  const isRunningElsewhere = olm.parts.some(
    ({ group, status, object }) => group === 'Controllers' && status !== 'missing' && object.namespace !== home,
  );
  return isRunningElsewhere
    ? `OLM's controllers are in namespace ${olm.namespace}, and the files would add a second pair in ${home}.`
    : undefined;
}

function stepFor({ type, object, existing }: Planned, marks: NamespaceMarks): Step[] {
  const { name, namespace } = object.metadata;
  if (type.kind !== 'Namespace') {
    return existing
      ? []
      : [createStep(type, object, `Create ${type.kind} ${name}${namespace ? ` in namespace ${namespace}` : ''}.`)];
  }
  // An existing namespace keeps its own values, such as a Pod Security level, unless the user gives another.
  const merged = (field: keyof NamespaceMarks): Record<string, string> => ({
    ...object.metadata[field],
    ...existing?.metadata[field],
    ...marks[field],
  });
  const metadata = { labels: merged('labels'), annotations: merged('annotations') };
  if (!existing)
    return [
      createStep(type, { ...object, metadata: { ...object.metadata, ...metadata } }, `Create namespace ${name}.`),
    ];
  const added = (field: keyof NamespaceMarks): Record<string, string> =>
    Object.fromEntries(
      Object.entries(metadata[field]).filter(([key, value]) => existing.metadata[field]?.[key] !== value),
    );
  const patch = { labels: added('labels'), annotations: added('annotations') };
  const keys = Object.keys({ ...patch.labels, ...patch.annotations });
  return keys.length === 0
    ? []
    : [patchStep(type, existing, { metadata: patch }, `Adopt namespace ${name}, and set ${listOf(keys)} on it.`)];
}

export interface ReleaseObject {
  type: ResourceType;
  object: KubeObject;
}

const MAX_OBJECTS = 100;
const NETWORK_POLICIES: ResourceType = {
  group: 'networking.k8s.io',
  version: 'v1',
  kind: 'NetworkPolicy',
  plural: 'networkpolicies',
  namespaced: true,
};

/** The kinds that a release consists of, in the order in which they are created. */
const KINDS: ResourceType[] = [
  RESOURCES.crds,
  RESOURCES.namespaces,
  RESOURCES.serviceAccounts,
  RESOURCES.clusterRoles,
  RESOURCES.clusterRoleBindings,
  RESOURCES.roles,
  RESOURCES.roleBindings,
  NETWORK_POLICIES,
  RESOURCES.services,
  RESOURCES.deployments,
  RESOURCES.olmConfigs,
  RESOURCES.operatorGroups,
  RESOURCES.csvs,
  RESOURCES.catalogSources,
];

/** The objects of a release's crds.yaml and olm.yaml, in the order of creation. Anything else is refused. */
export function readRelease(files: { name: string; text: string }[]): ReleaseObject[] {
  const objects = new Map<string, ReleaseObject>();
  for (const { name, text } of files) {
    const documents = parseDocuments(text, name, { uniqueKeys: true }).flatMap((document) =>
      isRecord(document) && document.kind === 'List' && Array.isArray(document.items) ? document.items : [document],
    );
    if (documents.length === 0) throw new Failure('invalid', `${name} is empty.`);
    for (const [index, document] of documents.entries()) {
      const found = toReleaseObject(document, `${name}, object ${index + 1}`);
      const key = `${found.type.kind} ${keyOf(found.object).replace(/^\//, '')}`;
      if (objects.has(key) && JSON.stringify(objects.get(key)) !== JSON.stringify(found)) {
        throw new Failure(
          'invalid',
          `${name}: ${key} is given twice, and differently. Supply the files of one release.`,
        );
      }
      if (objects.set(key, found).size > MAX_OBJECTS) {
        throw new Failure(
          'too-large',
          `The files hold over ${MAX_OBJECTS} objects, which is far more than a release of OLM.`,
        );
      }
    }
  }
  const position = ({ type }: ReleaseObject): number => KINDS.findIndex(({ kind }) => kind === type.kind);
  return [...objects.values()].sort((a, b) => position(a) - position(b));
}

function toReleaseObject(document: unknown, where: string): ReleaseObject {
  if (!isKubeObject(document)) throw new Failure('invalid', `${where} lacks apiVersion, kind or metadata.name.`);
  const { group, version, kind } = gvkOf(document);
  const type = KINDS.find((each) => each.group === group && each.kind === kind);
  const isForeignCrd =
    type === RESOURCES.crds && (document as CustomResourceDefinition).spec?.group !== OLM_RESOURCES.csvs.group;
  const what = `${kind} ${document.metadata.name}`;
  if (!type || isForeignCrd) throw new Failure('invalid', `${where}: ${what} is no part of a release of OLM.`);
  if (type.namespaced && !document.metadata.namespace)
    throw new Failure('invalid', `${where}: ${what} has no namespace.`);
  const { status, ...object } = document;
  const metadata = { ...object.metadata, namespace: type.namespaced ? object.metadata.namespace : undefined };
  return { type: { ...type, version }, object: { ...object, metadata } };
}
