import { Failure, isFailure } from '@/lib/base/errors';
import { fullResourceName, RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import type { Session } from './session';

/** By CRD name; one that does not exist is left out. Discovery needs no right to read CRDs, but a snapshot may lack it. */
export async function typesOfCrds(session: Session, names: string[]): Promise<Map<string, ResourceType>> {
  const lookUp = await crdTypeFinder(session);
  const types = await Promise.all(names.map(lookUp));
  return new Map(names.flatMap((name, index) => (types[index] ? [[name, types[index]]] : [])));
}

/** It reads discovery once, however many CRDs it is asked for. */
export async function crdTypeFinder(session: Session): Promise<(crd: string) => Promise<ResourceType | undefined>> {
  const served = (await session.cluster.discover().catch(() => undefined))?.types ?? [];
  return async (name) => {
    const known = served.find((type) => fullResourceName(type) === name);
    if (known) return known;
    try {
      const type = typeOfCrd(await session.cluster.get({ type: RESOURCES.crds, name }));
      if (!type) throw new Failure('unavailable', `CRD ${name} serves no version, so its resources cannot be counted.`);
      return type;
    } catch (error) {
      if (isFailure(error, 'not-found') || (served.length > 0 && isFailure(error, 'forbidden'))) return undefined;
      throw error;
    }
  };
}
