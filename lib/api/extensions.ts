import * as z from 'zod';
import { namespaceName } from '@/lib/base/kube/names';
import type {
  ApprovalOutcome,
  ClusterCatalogRow,
  ExtensionInstallView,
  ExtensionReviewView,
  ExtensionUninstallView,
  ExtensionView,
  MoveView,
  WaitingExtensionsView,
} from '@/lib/features/extensions/views';
import type { Generations } from '@/lib/state/extensions';
import { change, post, read } from './endpoint';
import { namespacedName, objectName, reasonText } from './inputs';

const named = z.object({ name: objectName });
const shown = named.extend({ uid: z.string() });
const upgrade = shown.extend({
  version: z.string().max(253),
  reason: reasonText.optional(),
  ticket: reasonText.optional(),
  windowOverride: reasonText.optional(),
});

const installRequest = z.object({
  catalog: objectName,
  package: objectName,
  name: z
    .string()
    .trim()
    .regex(
      /^[a-z0-9]([a-z0-9-]{0,51}[a-z0-9])?$/,
      "An extension's name has up to 53 lower-case letters, digits and hyphens, with no hyphen at either end.",
    ),
  into: namespaceName,
  channel: objectName.optional(),
  /** An installer account that exists, in place of a generated one. */
  account: objectName.optional(),
  /** A version, a range, or the name of a bundle to pin. Absent, it pins the highest version. */
  version: z.string().trim().max(253).optional(),
  adopt: z.union([z.boolean(), z.stringbool()]).default(false),
});

export type ExtensionInstallRequest = z.infer<typeof installRequest>;

export const getGenerations = read<Generations>()(
  'generations',
  'Whether the cluster has OLM v0, v1 or both',
  z.object({}),
);

export const getExtension = read<ExtensionView>()(
  'extension',
  'One ClusterExtension, and where OLM v1 takes it',
  named,
);

export const getWaitingExtensions = read<WaitingExtensionsView>()(
  'extensions/waiting',
  'The extensions that only their version keeps from a newer one',
  z.object({ namespace: z.string().optional() }),
);

export const getExtensionReview = read<ExtensionReviewView>()(
  'extension/review',
  "The review of an extension's next version, or of each hop to `version`",
  named.extend({ version: z.string().max(253).optional() }),
);

export const getExtensionUninstall = read<ExtensionUninstallView>()(
  'extension/uninstall',
  'The CRDs and resources that deleting an extension would delete',
  named,
);

export const getExtensionInstall = read<ExtensionInstallView>()(
  'extensions/install',
  'What installing a package as an extension would do',
  installRequest,
);

export const getClusterCatalogs = read<{ catalogs: ClusterCatalogRow[] }>()(
  'cluster-catalogs',
  'Each ClusterCatalog, and whether it is served. `read` starts reading the packages of one',
  z.object({ read: objectName.optional() }),
);

export const getMove = read<MoveView>()('operator/move', 'Whether a v0 operator can move to OLM v1', namespacedName);

export const approveExtension = post<ApprovalOutcome>()(
  'extension/approve',
  "Sets an extension's version, if its spec is still the one that was shown",
  upgrade.extend({ generation: z.number() }),
);

export const upgradeExtension = change(
  'upgrade-extension',
  'Takes an extension to a version, along as many edges as it needs',
  upgrade.extend({ at: z.iso.datetime() }),
);

export const holdExtension = change(
  'hold-extension',
  "Holds an extension's upgrades",
  shown.extend({ reason: reasonText.min(1), at: z.iso.datetime() }),
);

export const releaseExtension = change('release-extension', 'Removes the hold from an extension', shown);

export const installExtension = change(
  'install-extension',
  'Installs a package as an extension, with an installer account where one is needed',
  installRequest,
);

export const uninstallExtension = change(
  'uninstall-extension',
  'Deletes an extension, with or without its CRDs and their resources',
  named.extend({ keepCrds: z.boolean() }),
);

export const moveToV1 = change('move-to-v1', 'Moves a v0 operator to OLM v1, or finishes such a move', namespacedName);
