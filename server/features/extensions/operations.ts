import * as z from 'zod';
import { objectName, reasonText } from '@/lib/base/inputs';
import { generationsIn } from '@/lib/state/extensions';
import { action, change, read } from '@/server/session/operation';
import { approve, buildHold, buildRelease, buildUpgrade, extensionReview, waitingExtensions } from './approvals';
import { clusterCatalogsView, extensionView } from './extension';

const named = z.object({ name: objectName });
const shown = named.extend({ uid: z.string() });
const upgrade = shown.extend({
  version: z.string().max(253),
  reason: reasonText.optional(),
  ticket: reasonText.optional(),
  windowOverride: reasonText.optional(),
});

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
    name: 'extensions/waiting',
    about: 'The extensions that only their version keeps from a newer one',
    input: z.object({ namespace: z.string().optional() }),
    run: waitingExtensions,
  }),
  read({
    name: 'extension/review',
    about: "The review of an extension's next version, or of each hop to `version`",
    input: named.extend({ version: z.string().max(253).optional() }),
    run: extensionReview,
  }),
  read({
    name: 'cluster-catalogs',
    about: 'Each ClusterCatalog, and whether it is served. `read` starts reading the packages of one',
    input: z.object({ read: objectName.optional() }),
    run: clusterCatalogsView,
  }),
  action({
    name: 'extension/approve',
    about: "Sets an extension's version, if its spec is still the one that was shown",
    input: upgrade.extend({ generation: z.number() }),
    run: approve,
  }),
  change({
    name: 'changes/upgrade-extension',
    about: 'Takes an extension to a version, along as many edges as it needs',
    input: upgrade.extend({ at: z.iso.datetime() }),
    run: buildUpgrade,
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
