import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { compareText, countOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import type { ClusterState } from '@/lib/state/cluster-state';
import { marksOn, ownersOf, ownershipOf, reasonNotToDelete } from '@/lib/state/crd-ownership';
import { crdGone, deleteCrdStep } from './uninstall';

export interface LeftoverCrd {
  name: string;
  /** `<package>.<namespace>`, `<namespace>/<csv>` or `ClusterExtension <name>`, as OLM recorded it. */
  leftBy: string;
  reasonToKeep?: string;
}

/** CRDs that either OLM installed, and that nothing claims any more. */
export function leftoverCrds(state: ClusterState, crds: KubeObject[]): LeftoverCrd[] {
  return crds
    .flatMap((object) => {
      const { name } = object.metadata;
      // OLM v0 wipes the marks of v1, and v1 keeps those of v0. So where there are both, v1 had it last.
      const [leftBy] = [...marksOn(object, 'v1').map((each) => `ClusterExtension ${each}`), ...marksOn(object, 'v0')];
      if (!leftBy) return [];
      const ownership = ownershipOf(state, { name, object });
      const isClaimed = ownersOf(ownership).length > 0 || ownership.manager;
      return isClaimed ? [] : { name, leftBy, reasonToKeep: reasonNotToDelete(ownership) };
    })
    .sort((a, b) => compareText(a.leftBy, b.leftBy) || compareText(a.name, b.name));
}

export function deleteCrdChange(name: string, resources: KubeObject[]): Change {
  const held = resources.filter(({ metadata }) => metadata.finalizers?.length).length;
  return {
    title: `Delete CRD ${name}`,
    steps: [deleteCrdStep(name, resources.length)],
    consequences: [
      `It destroys ${countOf(resources.length, 'custom resource')} across all namespaces, with whatever they own. That cannot be undone.`,
      ...(held > 0
        ? [
            `${countOf(held, 'of them has', 'of them have')} finalizers that no operator is left to run, so the CRD stays until those are removed.`,
          ]
        : []),
    ],
    alsoDeletes: resources.map(idOf),
    expected: [crdGone(name)],
    confirmByTyping: name,
  };
}
