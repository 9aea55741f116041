import * as z from 'zod';
import { objectName, reasonText } from '@/lib/base/inputs';
import { generationsIn } from '@/lib/state/extensions';
import { change, read } from '@/server/session/operation';
import { clusterCatalogsView, extensionView } from './extension';
import { buildHold, buildRelease } from './hold';

const named = z.object({ name: objectName });
const shown = named.extend({ uid: z.string() });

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
    run: buildHold,
  }),
  change({
    name: 'changes/release-extension',
    about: 'Removes the hold from an extension',
    input: shown,
    run: buildRelease,
  }),
];
