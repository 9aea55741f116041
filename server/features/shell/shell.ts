import { namespacesOf } from '@/lib/state/collection';
import { freshnessByKind, outageOf, type ShellView } from '@/lib/state/connection';
import { doubtAbout, listNamespaces } from '@/server/session/namespaces';
import { getRuntime } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';

const users = new WeakMap<Session, string | undefined>();

export async function shellView(session: Session, { namespace }: { namespace?: string } = {}): Promise<ShellView> {
  const state = await session.state();
  const isConnected = ['ready', 'forbidden', 'not-served'].includes(state.subscriptions.status);
  if (isConnected && !users.has(session)) users.set(session, await session.cluster.whoAmI().catch(() => undefined));
  const isRecording = session.info.kind === 'snapshot';
  const listed = isConnected || isRecording ? (await listNamespaces(session)).items : [];
  const names = [
    ...listed.map(({ metadata }) => metadata.name),
    ...namespacesOf(state.subscriptions),
    ...(isRecording ? [state.csvs, state.installPlans, state.operatorGroups].flatMap(namespacesOf) : []),
    ...(state.subscriptions.namespaces ?? []),
  ];
  const { contexts, fleet = [] } = getRuntime();
  return {
    info: session.info,
    contexts: [...new Set([...contexts, ...fleet])],
    fleet,
    user: users.get(session),
    outage: outageOf(state),
    kinds: freshnessByKind(state),
    namespaces: [...new Set(names)].filter(Boolean).sort(),
    namespaceDoubt: namespace && isConnected ? await doubtAbout(session, namespace) : undefined,
  };
}
