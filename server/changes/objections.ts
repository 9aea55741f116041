import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Objection } from '@/lib/changes/change';
import { annotationsOfRestart, type Restart } from '@/lib/changes/restarts';
import { needsOverride, windowTextOf } from '@/lib/state/window';
import { readWindowOf } from '@/server/preflight/window';
import type { Session } from '@/server/session/session';

/** With more namespaces than this, one list is cheaper than a request for each. */
const MAX_NAMESPACES_BY_NAME = 10;

const namesOf = (restarts: Restart[]): string =>
  listOf(restarts.map(({ name, namespace }) => `${name} in ${namespace}`));

/** What speaks against restarting these operators now, and the operators that it is about. */
export async function readObjections(
  session: Session,
  restarts: Restart[],
): Promise<{ objections: Objection[]; overridden: Restart[] }> {
  const isMany = new Set(restarts.map(({ namespace }) => namespace)).size > MAX_NAMESPACES_BY_NAME;
  const listed = isMany ? (await session.read(RESOURCES.namespaces, { metadataOnly: true })).items : [];
  const homes = new Map(listed.map((home) => [home.metadata.name, home]));
  // Operators under the same window are judged once.
  const alike = groupBy(restarts, ({ window, namespace }) => {
    const home = homes.get(namespace);
    return JSON.stringify(window ?? (home ? { shared: windowTextOf(home) } : { namespace }));
  });
  const windows = await Promise.all(
    [...alike.values()].map(async (operators) => {
      const { namespace } = operators[0]!;
      const window = await readWindowOf(session, namespace, [holderOf(operators[0]!)], homes.get(namespace));
      const message = `${window.summary} This change may stop or restart ${namesOf(operators)}.`;
      return needsOverride(window) ? [{ kind: 'window' as const, message, operators }] : [];
    }),
  );
  const holds = restarts.flatMap((operator) => {
    const { hold } = operator;
    const held = hold && `${namesOf([operator])} is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason})`;
    const message = `${held}, and this change may stop or restart it.`;
    return held ? [{ kind: 'hold' as const, message, operators: [operator] }] : [];
  });
  const all = [...windows.flat(), ...holds];
  return {
    objections: all.map(({ kind, message }) => ({ kind, message })),
    overridden: [...new Set(all.flatMap(({ operators }) => operators))],
  };
}

function holderOf(restart: Restart): KubeObject {
  const { kind } = restart.generation === 'v1' ? CLUSTER_EXTENSIONS : RESOURCES.subscriptions;
  return { apiVersion: '', kind, metadata: { name: restart.name, annotations: annotationsOfRestart(restart) } };
}
