import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { clusterCatalogsIn, extensionsIn } from '@/lib/state/extensions';
import { unfinishedMoveOf } from '@/lib/state/unfinished-move';
import { doctorCheck, type DoctorFault } from '../check';

export default doctorCheck({
  rule: 'unfinished-move',
  title: 'Move to OLM v1 unfinished',
  about: 'A move to OLM v1 stopped part of the way.',
  severity: 'error',
  advice: 'Open the move and finish it. It goes on from where it stopped, and its CRDs and resources are untouched.',
  order: 510,
  async inCluster({ state, search }) {
    const { status, items } = extensionsIn(state);
    const mayHaveMoved =
      items.length > 0 || status === 'ready' || status === 'stale' || clusterCatalogsIn(state).items.length > 0;
    return mayHaveMoved ? movesIn((await search(RESOURCES.namespaces, { metadataOnly: true })).items) : [];
  },
});

const movesIn = memoize((namespaces: KubeObject[]) => namespaces.flatMap(faultOf));

function faultOf(home: KubeObject): DoctorFault[] {
  const move = unfinishedMoveOf(home);
  if (!move) return [];
  const namespace = home.metadata.name;
  return [
    {
      subject: { ...idOf(home), namespace },
      summary: `The move of ${move.package} to OLM v1 stopped part of the way, so the operator may not be running.`,
      evidence: [evidenceOn(home, `It notes a move of ${move.bundle}`)],
      destination: { page: 'move', namespace, name: move.operator },
    },
  ];
}
