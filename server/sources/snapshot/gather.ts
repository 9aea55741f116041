import { Failure, isFailure } from '@/lib/base/errors';
import { gvkOf, keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, OperatorGroup } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { fullResourceName, OLM_RESOURCES, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { COPIED_FROM } from '@/lib/state/csv';
import { CopiedCsvs } from './gather-copies';
import type { GatherFiles } from './gather-files';
import { logPlaceOf, objectsPlaceOf, type ObjectsPlace } from './gather-layout';
import { objectsInText, textOfStream } from './object-files';
import { kindKey, type SnapshotFacts } from './snapshot-cluster';

const LOG_TAIL_LINES = 500;
const LOG_TAIL_BYTES = 2 ** 20;
const GLOBAL_CATALOG_NAMESPACES = ['openshift-marketplace', 'olm'];
const OLM_NAMESPACES = [
  ...GLOBAL_CATALOG_NAMESPACES,
  ...['openshift-operator-lifecycle-manager', 'openshift-operator-controller', 'openshift-catalogd'],
];

const byName = (types: ResourceType[]): Map<string, ResourceType> =>
  new Map(types.map((type) => [fullResourceName(type), type]));
const OLM_KINDS = byName([...Object.values(OLM_RESOURCES), CLUSTER_EXTENSIONS, CLUSTER_CATALOGS]);
const OTHER_KINDS = byName(Object.values(RESOURCES).filter((type) => type !== RESOURCES.secrets));

/**
 * Reads a must-gather, or what `oc adm inspect` wrote: OLM's objects, and then what lies beside them in the namespaces
 * where OLM works. No other file is opened. Nothing, if the files are not laid out as a gather.
 */
export async function readGather(
  files: GatherFiles,
  label: string,
): Promise<{ objects: KubeObject[]; facts: SnapshotFacts } | undefined> {
  const gather = new Gather(files, label);
  if (!(await gather.read(({ resource }) => OLM_KINDS.has(resource)))) return undefined;
  if (gather.objects.length === 0) {
    const advice = 'To gather them, run oc adm inspect -A olm.';
    throw new Failure('invalid', `${label} is laid out as a must-gather, but holds none of OLM's objects. ${advice}`);
  }
  const [relevant, operands] = [relevantNamespaces(gather.objects), operandResources(gather.objects)];
  await gather.read(({ resource, namespace }) => {
    if (OLM_KINDS.has(resource)) return false;
    return operands.has(resource) || (OTHER_KINDS.has(resource) && (!namespace || relevant.has(namespace)));
  });
  return { objects: gather.objects, facts: { gatheredIn: gather.coverage(), readLog: (pod) => readLog(files, pod) } };
}

class Gather {
  private readonly held = new Map<string, KubeObject>();
  /** For each kind, the namespaces that were gathered, and those with a file that cannot be read. `''` is the cluster. */
  private readonly gathered = new Map<string, Set<string>>();
  private readonly damaged = new Set<string>();
  private readonly copies = new CopiedCsvs();

  constructor(
    private readonly files: GatherFiles,
    private readonly label: string,
  ) {}

  get objects(): KubeObject[] {
    return [...this.held.values()];
  }

  /** Resolves with whether any file, wanted or not, lies where a gather puts objects. */
  async read(isWanted: (place: ObjectsPlace) => boolean): Promise<boolean> {
    let isGather = false;
    for await (const file of this.files()) {
      const place = objectsPlaceOf(file.path);
      if (!place) continue;
      isGather = true;
      if (!isWanted(place)) continue;
      const type = OLM_KINDS.get(place.resource) ?? OTHER_KINDS.get(place.resource);
      try {
        const name = `${this.label}/${file.path}`;
        const text = await textOfStream(file.read(), name);
        // A gather that ran out of time or space leaves empty files. An empty list would say so in words.
        if (!text.trim())
          throw new Failure(
            'invalid',
            `${name} is empty, so the gather was cut short. Remove that file to read the rest.`,
          );
        const objects =
          type === RESOURCES.csvs && !place.isList ? this.copies.read(text, name) : objectsInText(text, name);
        for (const object of objects) this.keep(object);
        const kind = type ?? (objects[0] && gvkOf(objects[0]));
        // One object of a cluster-scoped kind says nothing about the others.
        if (kind) this.noteGathered(kindKey(kind), place.namespace ?? (place.isList ? '' : undefined));
      } catch (error) {
        // Without one of OLM's own objects the rest would be misjudged. Any other kind is only unknown there.
        if (!isFailure(error) || OLM_KINDS.has(place.resource)) throw error;
        if (type) this.damaged.add(`${kindKey(type)} ${place.namespace ?? ''}`);
      }
    }
    return isGather;
  }

  /** OLM's own kinds are gathered across the cluster, and so are left out here: those that are held are whole. */
  coverage(): Record<string, string[]> {
    const { crds, catalogSources, subscriptions } = RESOURCES;
    // OLM's own CRDs come only with all the others.
    if (this.held.has(`${kindKey(crds)} /${fullResourceName(subscriptions)}`)) this.noteGathered(kindKey(crds), '');
    const coverage = new Map(
      [...this.gathered].map(([kind, namespaces]) => [
        kind,
        [...namespaces].filter((namespace) => !this.damaged.has(`${kind} ${namespace}`)).sort(),
      ]),
    );
    const sawGlobalCatalogs = GLOBAL_CATALOG_NAMESPACES.some((name) =>
      coverage.get(kindKey(catalogSources))?.includes(name),
    );
    const hasCatalogs = coverage.has(kindKey(catalogSources));
    for (const type of OLM_KINDS.values()) coverage.delete(kindKey(type));
    // An inspection of one namespace must not make the catalogs of the others look deleted.
    if (hasCatalogs && !sawGlobalCatalogs) {
      coverage.set(kindKey(catalogSources), [...this.gathered.get(kindKey(catalogSources))!].sort());
    }
    // A gather writes no file for a kind with no objects. A Subscription that had worked would have left a plan.
    const unseen = [subscriptions, RESOURCES.installPlans].map(kindKey).filter((kind) => !this.gathered.has(kind));
    const sawOlm = this.objects.some(
      ({ kind, metadata }) => kind === RESOURCES.csvs.kind && metadata.name === 'packageserver',
    );
    if (sawOlm && unseen.length === 2) for (const kind of unseen) coverage.set(kind, ['']);
    return Object.fromEntries(coverage);
  }

  private noteGathered(kind: string, namespace: string | undefined): void {
    if (!this.gathered.has(kind)) this.gathered.set(kind, new Set());
    if (namespace !== undefined) this.gathered.get(kind)!.add(namespace);
  }

  /** Gathering takes minutes, and may meet an object several times. The latest counts. */
  private keep(object: KubeObject): void {
    const catalog = object.kind === RESOURCES.packageManifests.kind ? (object.metadata.labels?.catalog ?? '') : '';
    const key = `${kindKey(gvkOf(object))} ${keyOf(object)}${catalog && ` ${catalog}`}`;
    const isOlder = Number(object.metadata.resourceVersion) < Number(this.held.get(key)?.metadata.resourceVersion);
    if (!isOlder) this.held.set(key, object);
  }
}

function relevantNamespaces(objects: KubeObject[]): Set<string | undefined> {
  const named = objects.flatMap((object) => {
    if (object.metadata.labels?.[COPIED_FROM]) return [];
    if (object.kind === CLUSTER_EXTENSIONS.kind) return [(object as ClusterExtension).spec?.namespace];
    const targets = object.kind === RESOURCES.operatorGroups.kind ? (object as OperatorGroup).status?.namespaces : [];
    return [object.metadata.namespace, ...(targets ?? [])];
  });
  return new Set([...OLM_NAMESPACES, ...named]);
}

function operandResources(objects: KubeObject[]): Set<string | undefined> {
  const csvs = objects.filter(({ kind }) => kind === RESOURCES.csvs.kind) as ClusterServiceVersion[];
  return new Set(csvs.flatMap(({ spec }) => spec?.customresourcedefinitions?.owned ?? []).map(({ name }) => name));
}

async function readLog(
  files: GatherFiles,
  { namespace, name, container }: { namespace: string; name: string; container?: string },
): Promise<string[] | undefined> {
  for await (const file of files()) {
    const place = logPlaceOf(file.path);
    if (place?.namespace !== namespace || place.pod !== name || (container && place.container !== container)) continue;
    let tail = Buffer.alloc(0);
    for await (const chunk of file.read(LOG_TAIL_BYTES)) tail = Buffer.concat([tail, chunk]).subarray(-LOG_TAIL_BYTES);
    const lines = tail.length > 0 ? tail.toString().trimEnd().split(/\r?\n/) : [];
    // A full buffer begins in the middle of a line.
    return lines.slice(tail.length === LOG_TAIL_BYTES && lines.length > 1 ? 1 : 0).slice(-LOG_TAIL_LINES);
  }
  return undefined;
}
