import { unknown, type Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import {
  goesWithExtension,
  idOfExtension,
  namespacesOf,
  reasonToKeepCrds,
  uninstallChange,
  type Removal,
} from '@/lib/features/extensions/uninstall';
import type { ExtensionUninstallView } from '@/lib/features/extensions/views';
import { INSTALLER_LABEL } from '@/lib/preflight/v1/installer';
import { freshnessOf, isKnown } from '@/lib/state/collection';
import { INSTALLED_BY_V1, ownedBy, RELEASE_SECRETS, releaseSecretsOf } from '@/lib/state/extension-objects';
import { requireExtension, installedBundle, type ExtensionModel } from '@/lib/state/extensions';
import { crdNamesOf } from '@/lib/state/operator';
import { withDependents } from '@/server/changes/dependents';
import { itemsOf } from '@/server/preflight/reads';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import { readOwnedObjects, type OwnedObjects } from '@/server/session/extension-objects';
import { readExtension } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

export async function resourcesOf(session: Session, crd: Crd, how: 'read' | 'watched'): Promise<Fact<KubeObject[]>> {
  const type = typeOfCrd(crd);
  return type ? itemsOf(await session[how](type, { metadataOnly: true })) : unknown('The CRD serves no version.');
}

async function readCrds(
  session: Session,
  model: ExtensionModel,
  labelled: Crd[],
  how: 'read' | 'watched',
): Promise<Pick<Removal, 'crds' | 'ownership'>> {
  // A CRD that OLM v0 has overwritten has lost its label.
  const names = [...labelled.map(({ metadata }) => metadata.name), ...crdNamesOf(installedBundle(model)?.csv)];
  const [crds, ownership] = await Promise.all([
    Promise.all(labelled.map(async (crd) => ({ crd, resources: await resourcesOf(session, crd, how) }))),
    readCrdOwnership(session, names, { fresh: how === 'read' }),
  ]);
  return { crds, ownership };
}

export async function extensionUninstallView(
  session: Session,
  { name }: { name: string },
): Promise<ExtensionUninstallView> {
  const model = requireExtension(await session.state(), name);
  const all = await session.watched(RESOURCES.crds, { labels: INSTALLED_BY_V1 });
  const found = await readCrds(session, model, ownedBy(name, all.items), 'watched');
  const crds = found.crds
    .filter(({ crd }) => goesWithExtension(crd))
    .map(({ crd, resources }) => {
      const counted = resources.known
        ? { count: resources.value.length, namespaces: namespacesOf(resources.value) }
        : { unread: resources.reason, namespaces: [] };
      return { name: crd.metadata.name, kind: crd.spec?.names?.kind, ...counted };
    });
  return { crds, freshness: freshnessOf(all), reasonToKeep: reasonToKeepCrds(model, found) };
}

export async function buildUninstall(session: Session, request: { name: string; keepCrds: boolean }): Promise<Change> {
  const model = await readExtension(session, request);
  const [owned, releases, installer, extensions] = await Promise.all([
    readOwnedObjects(session, model, true),
    readReleases(session, model),
    readGeneratedInstaller(session, model),
    session.read(CLUSTER_EXTENSIONS),
  ]);
  const isCrd = ({ type }: OwnedObjects['objects'][number]): boolean => type.kind === RESOURCES.crds.kind;
  const crds = owned.objects.filter(isCrd).map(({ object }) => object as Crd);
  const removal = {
    ...(await readCrds(session, model, crds, 'read')),
    others: [...owned.objects.filter((each) => !isCrd(each)), ...releases.objects],
    installer: installer.objects,
    unread: new Map([...owned.unread, ...releases.unread, ...installer.unread]),
  };
  const state = { ...(await session.state()), clusterExtensions: extensions };
  const change = uninstallChange(state, model, removal, request.keepCrds);
  return withDependents(session, warnWhereManaged(state, change), idOfExtension(model));
}

/** Left behind, a release would make OLM v1 take the next extension of this name for installed. */
async function readReleases(session: Session, { name }: ExtensionModel): Promise<OwnedObjects> {
  const type = RESOURCES.secrets;
  const secrets = await session.read(type, { labels: RELEASE_SECRETS, metadataOnly: true });
  return {
    objects: releaseSecretsOf(name, secrets.items).map((object) => ({ type, object })),
    unread: new Map(isKnown(secrets) ? [] : [['Helm release Secret', secrets.reason ?? '']]),
  };
}

async function readGeneratedInstaller(
  session: Session,
  { name, namespace, watchNamespace }: ExtensionModel,
): Promise<OwnedObjects> {
  const { clusterRoleBindings, clusterRoles, roleBindings, roles, serviceAccounts } = RESOURCES;
  const labels = { matchLabels: { [INSTALLER_LABEL]: name } };
  const lists = await Promise.all(
    [clusterRoleBindings, clusterRoles, roleBindings, roles, serviceAccounts].map(async (type) => {
      // It has a Role wherever the bundle has an object, such as the namespace that it watches.
      const within = type === serviceAccounts || (type.namespaced && !watchNamespace) ? namespace : undefined;
      return { type, found: await session.read<KubeObject>(type, { labels, namespace: within }) };
    }),
  );
  return {
    objects: lists.flatMap(({ type, found }) => found.items.map((object) => ({ type, object }))),
    unread: new Map(lists.flatMap(({ type, found }) => (isKnown(found) ? [] : [[type.kind, found.reason ?? '']]))),
  };
}
