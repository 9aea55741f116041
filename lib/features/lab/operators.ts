import { compareText } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { isManual } from '@/lib/state/approval-mode';
import { catalogOfManifest, subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { apisOf, factsOfCsv, findCsv, isCopy } from '@/lib/state/csv';
import { supportedModes } from '@/lib/state/install-modes';
import { crdNamesOf, operatorsUnder, waitingPlanOf } from '@/lib/state/operator';
import { LAB_PREFIX, type LabOperator } from './course';
import type { PortableCourse } from './courses';

/** The operators of a real cluster that a course can follow to its end. `namespace` is the trainee's. */
export function operatorsFor(course: PortableCourse, state: ClusterState, namespace?: string): LabOperator[] {
  const found =
    course === 'install' ? toInstall(state) : course === 'operands' ? toUse(state, namespace) : ofLabs(state);
  return found
    .filter((operator) => course !== 'upgrade' || waitingPlanOf(state, operator))
    .filter(({ crd }) => course !== 'uninstall' || crd)
    .sort((a, b) => compareText(a.title, b.title));
}

/** A package that touches nothing that is installed, keeps to its own namespace, and has an upgrade for later. */
function toInstall(state: ClusterState): LabOperator[] {
  if (!isKnown(state.subscriptions) || !isKnown(state.csvs)) return [];
  const installed = [...operatorsUnder(state, 'v0'), ...operatorsUnder(state, 'v1')];
  const taken = new Set(installed.flatMap(({ package: name, crds }) => [name, ...(crds?.owned ?? [])]));
  const isUsed = (name: string): boolean =>
    inNamespace(state.subscriptions, name).length + inNamespace(state.operatorGroups, name).length > 0;
  let number = 1;
  while (isUsed(LAB_PREFIX + number)) number++;
  return state.packageManifests.items.flatMap((manifest): LabOperator[] => {
    const { metadata, status } = manifest;
    const catalog = catalogOfManifest(manifest);
    const channel = status?.channels?.find(({ name }) => name === status.defaultChannel);
    const head = channel?.currentCSVDesc;
    const crds = crdNamesOf(head);
    const [, older] = (channel?.entries ?? []).toSorted((a, b) => compareVersionText(b.version, a.version));
    const fits =
      catalog.namespace === state.globalNamespace &&
      supportedModes(head?.installModes).includes('OwnNamespace') &&
      apisOf(head, 'required').length === 0 &&
      ![metadata.name, ...crds].some((name) => taken.has(name));
    if (!fits || !older?.version) return [];
    return [
      {
        ...{ namespace: LAB_PREFIX + number, name: metadata.name, generation: 'v0', package: metadata.name },
        ...{ title: head?.displayName || metadata.name, catalog, channel: channel!.name },
        ...{ version: older.version, csv: older.name, crd: crds[0] },
      },
    ];
  });
}

/** One that runs and has an example. In a namespace that it watches, its copied CSV will do. */
function toUse(state: ClusterState, namespace: string | undefined): LabOperator[] {
  return (namespace ? inNamespace(state.csvs, namespace) : state.csvs.items).flatMap((csv): LabOperator[] => {
    const { metadata, spec, status } = csv;
    const [crd] = crdNamesOf(spec);
    const hasExample = metadata.annotations?.['alm-examples']?.includes('"kind"');
    if (status?.phase !== 'Succeeded' || !crd || !hasExample || (isCopy(csv) && !namespace)) return [];
    const { packageName = metadata.name, version } = factsOfCsv(csv);
    return [
      {
        ...{ namespace: metadata.namespace ?? '', name: metadata.name, generation: 'v0', package: packageName },
        ...{ title: spec?.displayName || packageName, catalog: { namespace: '', name: '' } },
        ...{ version, csv: metadata.name, crd },
      },
    ];
  });
}

/** What the install lab has left. Anything else may be someone's production. */
function ofLabs(state: ClusterState): LabOperator[] {
  return state.subscriptions.items.flatMap((subscription): LabOperator[] => {
    const { metadata, spec, status } = subscription;
    const { namespace = '', name } = metadata;
    const csv = findCsv(state, namespace, status?.installedCSV);
    if (!namespace.startsWith(LAB_PREFIX) || !isManual(subscription) || csv?.status?.phase !== 'Succeeded') return [];
    return [
      {
        ...{ namespace, name, generation: 'v0', package: spec?.name ?? name, title: csv.spec?.displayName || name },
        ...{ catalog: subscribedCatalog(subscription), channel: spec?.channel },
        ...{ version: factsOfCsv(csv).version, csv: csv.metadata.name, crd: crdNamesOf(csv.spec)[0] },
      },
    ];
  });
}
