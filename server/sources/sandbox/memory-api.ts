import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { apply } from 'tiny-merge-patch';
import { Failure } from '@/lib/base/errors';
import type { CrdVersion, CustomResourceDefinition } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import {
  fullResourceName,
  OLM_RESOURCES,
  RESOURCES,
  typeOfCrd,
  type ObjectRef,
  type ResourceType,
} from '@/lib/base/kube/resources';
import type { Preconditions } from '@/lib/changes/change';
import { timestampOf } from '@/server/sources/olm-model/world';
import { admit, pruned } from './admission';
import { Store } from './store';

export const INGRESSES: ResourceType = {
  group: 'networking.k8s.io',
  version: 'v1',
  kind: 'Ingress',
  plural: 'ingresses',
  namespaced: true,
};

const isOfKubernetes = ({ group }: { group: string }): boolean =>
  group !== OLM_RESOURCES.csvs.group && !group.endsWith('.openshift.io');
const BUILT_IN = [...Object.values(RESOURCES).filter(isOfKubernetes), INGRESSES];
const CRDS = fullResourceName(RESOURCES.crds);
const NAMESPACES = fullResourceName(RESOURCES.namespaces);

/** The API server's rules for writing and deleting, and its garbage collector, over a store in memory. */
export class MemoryApi {
  readonly store = new Store();

  constructor(private readonly now: () => Date) {}

  types(): ResourceType[] {
    const custom = (this.store.list(CRDS) as CustomResourceDefinition[]).flatMap((crd) =>
      (crd.spec?.versions ?? [])
        .filter(({ served }) => served)
        .sort((a, b) => Number(b.storage) - Number(a.storage))
        .flatMap(({ name }) => typeOfCrd(crd, name) ?? []),
    );
    return [...BUILT_IN, ...custom];
  }

  /** The version of a CRD that serves the type; a built-in type has none. */
  definitionOf(type: ResourceType): CrdVersion | undefined {
    const resource = fullResourceName(type);
    if (
      BUILT_IN.some(
        ({ group, plural, version }) => group === type.group && plural === type.plural && version === type.version,
      )
    )
      return undefined;
    const crd = this.store.get(CRDS, undefined, resource) as CustomResourceDefinition | undefined;
    const version = crd?.spec?.versions?.find(({ name, served }) => served && name === type.version);
    if (!version) throw new Failure('not-found', `The cluster does not serve ${resource} at ${type.version}.`);
    return version;
  }

  get({ type, namespace, name }: ObjectRef, { uid, resourceVersion }: Preconditions = {}): KubeObject {
    this.definitionOf(type);
    const resource = fullResourceName(type);
    const object = this.store.get(resource, type.namespaced ? namespace : undefined, name);
    if (!object) throw new Failure('not-found', `${resource} "${name}" not found`);
    const { metadata } = object;
    if ((uid && uid !== metadata.uid) || (resourceVersion && resourceVersion !== metadata.resourceVersion)) {
      const why = 'the object has been modified; please apply your changes to the latest version and try again';
      throw new Failure('conflict', `Operation cannot be fulfilled on ${resource} "${name}": ${why}`);
    }
    return this.read(type, object);
  }

  /** A field that its CRD has dropped is not served, and goes for good with the next write. */
  read(type: ResourceType, object: KubeObject): KubeObject {
    const crd = this.store.get(CRDS, undefined, fullResourceName(type)) as CustomResourceDefinition | undefined;
    const versions = crd?.spec?.versions?.filter(({ name, storage }) => storage || name === type.version) ?? [];
    const identity = ['apiVersion', 'kind', 'metadata'];
    return versions.reduce((left, { schema }) => pruned(schema?.openAPIV3Schema, left, identity) as KubeObject, object);
  }

  create(type: ResourceType, submitted: KubeObject, dryRun?: boolean): KubeObject {
    const resource = fullResourceName(type);
    const object = asJson(submitted);
    const { generateName, deletionTimestamp, ...given } = object.metadata;
    const name = given.name ?? (generateName && generateName + randomUUID().slice(0, 5));
    const namespace = type.namespaced ? (given.namespace ?? 'default') : undefined;
    if (namespace) this.get({ type: RESOURCES.namespaces, name: namespace });
    const born = { uid: randomUUID(), generation: 1, creationTimestamp: timestampOf(this.now()) };
    const metadata = { ...object.metadata, name, namespace, deletionTimestamp: undefined, ...born };
    const admitted = this.admit(type, {
      ...object,
      metadata,
      status: this.hasStatus(type) ? undefined : object.status,
    });
    if (this.store.get(resource, namespace, name))
      throw new Failure('conflict', `${resource} "${name}" already exists`);
    return dryRun ? admitted : this.store.put(resource, admitted);
  }

  update(ref: ObjectRef, submitted: KubeObject, options: { dryRun?: boolean; subresource?: 'status' }): KubeObject {
    const { type } = ref;
    const current = this.get(ref, submitted.metadata);
    const { name, namespace, uid, resourceVersion, creationTimestamp, deletionTimestamp } = current.metadata;
    const generation = (current.metadata.generation ?? 1) + Number(!isDeepStrictEqual(current.spec, submitted.spec));
    const kept = { name, namespace, uid, resourceVersion, creationTimestamp, deletionTimestamp, generation };
    const status = this.hasStatus(type) ? current.status : submitted.status;
    const next = this.admit(
      type,
      options.subresource
        ? { ...current, status: submitted.status }
        : { ...submitted, metadata: { ...submitted.metadata, ...kept }, status },
      current,
    );
    if (options.dryRun || isDeepStrictEqual(next, current)) return next;
    const stored = this.store.put(fullResourceName(type), next);
    if (deletionTimestamp) this.remove(fullResourceName(type), stored);
    return stored;
  }

  /** An object with finalizers is only marked. The contents of a namespace or a CRD go at once, even so. */
  remove(resource: string, object: KubeObject, force = false): void {
    const { metadata } = object;
    if (metadata.finalizers?.length && !force) {
      const deletionTimestamp = timestampOf(this.now());
      if (!metadata.deletionTimestamp)
        this.store.put(resource, { ...object, metadata: { ...metadata, deletionTimestamp } });
      return;
    }
    if (!this.store.delete(resource, object)) return;
    for (const other of this.store.everything()) {
      const { namespace, name, ownerReferences = [] } = other.object.metadata;
      const otherOwners = ownerReferences.filter(({ uid }) => uid !== metadata.uid);
      const container = resource === NAMESPACES ? namespace : resource === CRDS ? other.resource : undefined;
      if (container !== metadata.name && otherOwners.length === ownerReferences.length) continue;
      const latest = this.store.get(other.resource, namespace, name);
      if (!latest) continue;
      if (container === metadata.name) this.remove(other.resource, latest, true);
      else this.disown(other.resource, latest, metadata.uid);
    }
  }

  orphanDependents({ metadata }: KubeObject): void {
    for (const { resource, object } of this.store.everything()) {
      const owners = object.metadata.ownerReferences ?? [];
      const ownerReferences = owners.filter(({ uid }) => uid !== metadata.uid);
      if (ownerReferences.length < owners.length)
        this.store.put(resource, { ...object, metadata: { ...object.metadata, ownerReferences } });
    }
  }

  clear(): void {
    for (const { resource, object } of this.store.everything().reverse()) this.store.delete(resource, object);
  }

  private disown(resource: string, object: KubeObject, ownerUid: string | undefined): void {
    const ownerReferences = object.metadata.ownerReferences?.filter(({ uid }) => uid !== ownerUid);
    if (ownerReferences?.length)
      this.store.put(resource, { ...object, metadata: { ...object.metadata, ownerReferences } });
    else this.remove(resource, object);
  }

  private hasStatus(type: ResourceType): boolean {
    const definition = this.definitionOf(type);
    return !definition || definition.subresources?.status !== undefined;
  }

  private admit(type: ResourceType, object: KubeObject, previous?: KubeObject): KubeObject {
    return admit(type, asJson(object), previous, this.definitionOf(type)?.schema?.openAPIV3Schema);
  }
}

/** A copy as it would arrive over the wire and be stored: with nothing `undefined`, and no field that is `null`. */
function asJson(object: KubeObject): KubeObject {
  return apply({}, JSON.parse(JSON.stringify(object)) as object) as KubeObject;
}
