import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { Failure, isFailure } from '@/lib/base/errors';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import type { Catalog } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import type { Expectation } from '@/lib/changes/expectation';
import { warnWhereManaged } from '@/lib/changes/managed';
import { restartOfExtension } from '@/lib/changes/restarts';
import { fatesOfSubscriptions, imageChange, stateServing, type Fate } from '@/lib/features/catalog-sources/new-image';
import { extensionInputs, impactsOnExtensions, type ExtensionImpact } from '@/lib/features/workbench/diff/extensions';
import { selectedCatalogs } from '@/lib/resolver/v1/resolve';
import { catalogIdOf, contentsOf } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { extensionModels, isEnabled } from '@/lib/state/extensions';
import { withUnblockedPlans } from '@/server/changes/unblocked-plans';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/cluster';

async function readNewImage(session: Session, old: string | undefined, image: string): Promise<Fact<Catalog>> {
  if (image === old) throw new Failure('invalid', `The catalog already has the image ${image}.`);
  try {
    return known(await session.bundles.pullNamed(image));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return unknown(error.message);
  }
}

export async function catalogSourceImageChange(
  session: Session,
  state: ClusterState,
  source: CatalogSource,
  image: string,
): Promise<Change> {
  const id = catalogIdOf(source);
  if (!source.spec?.image) throw new Failure('invalid', `Catalog ${id.name} is not served from an image.`);
  const read = await readNewImage(session, source.spec.image, image);
  const fates = read.known ? known(fatesOfSubscriptions(state, source, read.value)) : read;
  const change = warnWhereManaged(state, imageChange(id, source, image, fates));
  const served = read.known ? stateServing(state, id, read.value) : state;
  const reloads = { ...id, contents: read.known ? 'read' : 'unread' } as const;
  const moving = fates.known ? fates.value.filter(({ kind }) => kind !== 'stays') : [];
  return withUnblockedPlans(
    session,
    served,
    { ...change, reloads },
    moving.map(({ namespace }) => namespace),
  );
}

export async function clusterCatalogImageChange(session: Session, name: string, image: string): Promise<Change> {
  const id = clusterCatalogId(name);
  const catalog = await getNamed(session.cluster, { type: CLUSTER_CATALOGS, name });
  const [state, read] = await Promise.all([
    stateWithClusterCatalogs(session),
    readNewImage(session, catalog.spec?.source?.image?.ref, image),
  ]);
  const { extensions, extensionGap } = extensionInputs(state);
  const old = contentsOf(state, id);
  const users = extensionModels(state).filter(
    ({ installed, filter, catalogs }) =>
      installed && selectedCatalogs(filter, catalogs).some((each) => each.name === name),
  );
  const before = { key: catalogKey(id), contents: old ?? { packages: [] } };
  const impacts = read.known ? impactsOnExtensions(extensions ?? [], before, read.value) : [];
  const fates = impacts.map(fateOfExtension);
  const change = imageChange(id, catalog, image, read.known ? known(fates) : read);
  const gaps = [
    ...(extensionGap ? [extensionGap] : []),
    ...(read.known && !old && isEnabled(catalog) && users.length > 0
      ? ['What the catalog serves now could not be read, so more extensions may be stranded than are named here.']
      : []),
  ];
  const moving = fates.filter(({ kind }) => kind === 'upgrades');
  const mayMove = (extension: string): boolean =>
    !read.known || fates.some((fate) => fate.name === extension && ['upgrades', 'unknown'].includes(fate.kind));
  return warnWhereManaged(state, {
    ...change,
    consequences: [
      ...gaps,
      ...change.consequences!,
      ...(moving.length > 0 ? ['OLM v1 waits for no approval, and the new bundles were not reviewed.'] : []),
    ],
    confirmByTyping: gaps.length + moving.length > 0 ? name : change.confirmByTyping,
    restarts: users.filter((model) => mayMove(model.name)).map(restartOfExtension),
    expected: [
      ...change.expected!,
      ...moving.map(({ name, outcome: version }): Expectation => ({
        kind: 'extension-runs',
        words: `${name} runs at ${version}.`,
        name,
        version,
      })),
    ],
  });
}

function fateOfExtension(impact: ExtensionImpact): Fate {
  const who = { namespace: impact.namespace, name: impact.name, from: impact.installed.version };
  if (impact.effect !== 'upgrade') return { ...who, kind: impact.effect, outcome: impact.reason };
  return { ...who, kind: impact.approval === 'Manual' ? 'offered' : 'upgrades', outcome: impact.to.version };
}
