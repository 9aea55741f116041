import { unknown, type Fact } from '@/lib/base/check/fact';
import { Failure } from '@/lib/base/errors';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import {
  briefOfExtension,
  goesWithExtension,
  idOfExtension,
  reasonToKeepCrds,
  splitInstaller,
  uninstallExtensionChange,
  type Installation,
} from '@/lib/features/uninstall/extension';
import { MAX_EXAMPLES, splitMembers, type Removal, type UninstallView } from '@/lib/features/uninstall/views';
import { INSTALLER_LABEL } from '@/lib/preflight/v1/installer';
import { isKnown } from '@/lib/state/collection';
import { RELEASE_SECRETS, releaseSecretsOf } from '@/lib/state/extension-objects';
import { requireExtension, installedBundle, type ExtensionModel } from '@/lib/state/extensions';
import { crdNamesOf, csvsOf, describeOperator, type OperatorId } from '@/lib/state/operator';
import type { Member, Part } from '@/lib/state/operator-objects/member';
import { withDependents } from '@/server/changes/dependents';
import { itemsOf } from '@/server/preflight/reads';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import { readExtension } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { readExtensionObjects, readOwnedObjects, type OwnedObjects } from './objects';

export async function resourcesOf(session: Session, crd: Crd, how: 'read' | 'watched'): Promise<Fact<KubeObject[]>> {
  const type = typeOfCrd(crd);
  return type ? itemsOf(await session[how](type, { metadataOnly: true })) : unknown('The CRD serves no version.');
}

async function readCrds(
  session: Session,
  model: ExtensionModel,
  labelled: Crd[],
  how: 'read' | 'watched',
): Promise<Pick<Installation, 'crds' | 'ownership'>> {
  // A CRD that OLM v0 has overwritten has lost its label.
  const names = [...labelled.map(({ metadata }) => metadata.name), ...crdNamesOf(installedBundle(model)?.csv)];
  const [crds, ownership] = await Promise.all([
    Promise.all(labelled.map(async (crd) => ({ crd, resources: await resourcesOf(session, crd, how) }))),
    readCrdOwnership(session, names, { fresh: how === 'read' }),
  ]);
  return { crds, ownership };
}

const ONLY_WITH_CRDS = 'OLM v1 deletes the resources of an extension only with their CRDs.';

export async function readExtensionUninstallView(
  session: Session,
  { name }: OperatorId,
  also?: keyof Removal,
): Promise<UninstallView> {
  const state = await session.state();
  const model = requireExtension(state, name);
  const { members, unread } = await readExtensionObjects(session, model);
  const partOf = (wanted: Part): KubeObject[] => members.flatMap(({ part, object }) => (part === wanted ? object : []));
  const found = await readCrds(session, model, partOf('v1-apis') as Crd[], 'watched');
  const crdsUnread = unread.get(RESOURCES.crds.kind);
  const obstacle = crdsUnread ? `Its CRDs cannot be listed. ${crdsUnread}` : reasonToKeepCrds(model, found);
  const crds = also === 'crds' && !obstacle;
  const generated = partOf('v1-installer')
    .filter(({ metadata }) => metadata.labels?.[INSTALLER_LABEL] === name)
    .map((object) => ({ type: RESOURCES.serviceAccounts, object }));
  const installerGoes = splitInstaller(state, model, generated).installer.length > 0;
  const goes = ({ part, object }: Member): boolean =>
    part === 'v1-apis'
      ? crds && goesWithExtension(object)
      : part === 'v1-installer'
        ? installerGoes
        : part !== 'v1-catalog';
  const dependents = [...new Set(found.ownership.flatMap(({ v0 }) => v0.dependents))];
  return {
    removal: { operands: crds, crds },
    brief: briefOfExtension(model, crdsUnread ? undefined : found.crds, crds),
    ...splitMembers(members, goes),
    unread: [...unread.keys()],
    apis: found.crds
      .filter(({ crd }) => !crds || goesWithExtension(crd))
      .map(({ crd, resources }) => {
        const all = resources.known ? resources.value : undefined;
        const { name } = crd.metadata;
        const examples = (all ?? []).slice(0, MAX_EXAMPLES).map(idOf);
        return { crd: name, kind: crd.spec?.names?.kind ?? name, managed: all?.length, total: all?.length, examples };
      }),
    dependents: dependents.flatMap(csvsOf).map(idOf),
    survival: [],
    warnings: dependents.length > 0 ? [`${listOf(dependents.map(describeOperator))} may stop working without it.`] : [],
    obstacles: { operands: ONLY_WITH_CRDS, crds: obstacle },
    permission: await session.permission({ verb: 'delete', type: CLUSTER_EXTENSIONS, name }),
  };
}

export async function buildExtensionUninstall(
  session: Session,
  { name }: OperatorId,
  removal: Removal,
): Promise<Change> {
  if (removal.operands && !removal.crds) throw new Failure('invalid', ONLY_WITH_CRDS);
  const model = await readExtension(session, { name });
  const [owned, releases, installer, extensions] = await Promise.all([
    readOwnedObjects(session, model, true),
    readReleases(session, model),
    readGeneratedInstaller(session, model),
    session.read(CLUSTER_EXTENSIONS),
  ]);
  const isCrd = ({ type }: OwnedObjects['objects'][number]): boolean => type.kind === RESOURCES.crds.kind;
  const crds = owned.objects.filter(isCrd).map(({ object }) => object as Crd);
  const found = {
    ...(await readCrds(session, model, crds, 'read')),
    others: [...owned.objects.filter((each) => !isCrd(each)), ...releases.objects],
    installer: installer.objects,
    unread: new Map([...owned.unread, ...releases.unread, ...installer.unread]),
  };
  const state = { ...(await session.state()), clusterExtensions: extensions };
  const change = uninstallExtensionChange(state, model, found, !removal.crds);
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
