import { apply } from 'tiny-merge-patch';
import { Failure } from '@/lib/base/errors';
import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { toObjectName } from '@/lib/base/kube/names';
import type { KubeObject } from '@/lib/base/kube/objects';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { holdOperatorChange, releaseChange } from '@/lib/changes/hold';
import { extensionNameFor } from '@/lib/changes/v1/extension';
import { packagesFor } from '@/lib/resolver/v1/resolve';
import {
  availableCatalogs,
  extensionModels,
  previousVersionOf,
  requireExtension,
  type ExtensionModel,
} from '@/lib/state/extensions';
import { extensionRowOf } from '@/lib/state/operator-row';
import { extensionDeployments, readExtension } from '@/server/session/extensions';
import type { Engine, Pending } from '../engine';
import { approveExtension } from './approve';
import { buildExtensionGoBack } from './go-back';
import { buildExtensionInstall } from './install';
import { readExtensionCsv, readExtensionObjects } from './objects';
import { buildExtensionUninstall, readExtensionUninstallView } from './uninstall';

export const v1: Engine = {
  async rows(session, state, namespace) {
    const models = extensionModels(state).filter(
      (model) => !namespace || model.namespace === namespace || (model.watchNamespace ?? namespace) === namespace,
    );
    if (models.length === 0) return [];
    const deployments = await extensionDeployments(session, state);
    return models.map((model) => extensionRowOf(model, deployments));
  },

  objects: async (session, { name }) => readExtensionObjects(session, requireExtension(await session.state(), name)),

  csvs: async (session, { name }) => [await readExtensionCsv(session, requireExtension(await session.state(), name))],

  pending: (state, namespace) =>
    extensionModels(state, namespace)
      .filter(({ isWaiting }) => isWaiting)
      .map(pendingOfExtension),

  approve: approveExtension,

  async hold(session, operator, note) {
    const by = await session.cluster.whoAmI().catch(() => undefined);
    return holdOperatorChange((await readExtension(session, operator)).extension, { ...note, by });
  },

  release: async (session, operator) =>
    releaseChange(operator.name, [(await readExtension(session, operator)).extension]),

  previous(state, { name }) {
    const model = requireExtension(state, name);
    const version = previousVersionOf(model);
    const bundles = packagesFor(model.filter, model.catalogs).flatMap(({ pkg }) => pkg.bundles);
    return version
      ? { csv: bundles.find((bundle) => bundle.version === version)?.name ?? version, version }
      : undefined;
  },

  goBack: buildExtensionGoBack,

  pinned: ({ objects: [extension], version }) =>
    apply(
      cleanManifest(extension!),
      version ? { spec: { source: { catalog: { version } } } } : {},
    ) as unknown as KubeObject,

  catalogs: (state) => availableCatalogs(state).map(({ name }) => clusterCatalogId(name)),

  install(session, catalog, { approval, mode, targets, namespace, adopt = false, ...order }) {
    if (approval) throw new Failure('invalid', 'OLM v1 has no approval mode. It follows any version in its range.');
    if (targets || (mode && mode !== 'AllNamespaces'))
      throw new Failure('invalid', 'An extension that olmscope installs watches every namespace.');
    const [name, into] = [extensionNameFor(order.package), namespace ?? toObjectName(order.package)];
    return buildExtensionInstall(session, { ...order, catalog: catalog.name, name, into, adopt });
  },

  uninstallView: readExtensionUninstallView,
  uninstall: buildExtensionUninstall,
};

function pendingOfExtension({ name, namespace, extension, installed, available, hold }: ExtensionModel): Pending {
  const { uid = '', generation = 0 } = extension.metadata;
  const { bundle, pkg, catalog } = available!;
  const move = { csv: bundle.name, package: pkg.name, to: bundle.version, catalog: clusterCatalogId(catalog) };
  const moves = [{ ...move, replaces: installed!.name, from: installed!.version }];
  return { generation: 'v1', namespace, name, uid, fingerprint: String(generation), moves, hold };
}
