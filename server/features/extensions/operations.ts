import * as z from 'zod';
import { objectName, reasonText } from '@/lib/base/inputs';
import { generationsIn } from '@/lib/state/extensions';
import { operatorOfExtension, type Operator } from '@/lib/state/operator';
import { v1 } from '@/server/engines/v1/engine';
import { readExtension } from '@/server/session/extensions';
import { change, read } from '@/server/session/operation';
import type { Session } from '@/server/session/session';
import { clusterCatalogsView, extensionView } from './extension';

const named = z.object({ name: objectName });
const shown = named.extend({ uid: z.string() });

async function shownOperator(session: Session, input: z.output<typeof shown>): Promise<Operator> {
  return operatorOfExtension(await readExtension(session, input));
}

export default [
  read({
    name: 'generations',
    about: 'Whether the cluster has OLM v0, v1 or both',
    input: z.object({}),
    run: async (session) => generationsIn(await session.state()),
  }),
  read({
    name: 'extension',
    about: 'One ClusterExtension, and where OLM v1 takes it',
    input: named,
    run: extensionView,
  }),
  read({
    name: 'cluster-catalogs',
    about: 'Each ClusterCatalog, and whether it is served. `read` starts reading the packages of one',
    input: z.object({ read: objectName.optional() }),
    run: clusterCatalogsView,
  }),
  change({
    name: 'changes/hold-extension',
    about: "Holds an extension's upgrades",
    input: shown.extend({ reason: reasonText.min(1), at: z.iso.datetime() }),
    run: async (session, { reason, at, ...input }) =>
      v1.hold(session, await shownOperator(session, input), { reason, at }),
  }),
  change({
    name: 'changes/release-extension',
    about: 'Removes the hold from an extension',
    input: shown,
    run: async (session, input) => v1.release(session, await shownOperator(session, input)),
  }),
];
