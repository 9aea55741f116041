import { describe, expect, test } from 'vitest';
import { isFailure } from '@/lib/base/errors';
import { OLM_RESOURCES } from '@/lib/base/kube/resources';
import { catalogsViewOf } from '@/lib/features/catalog-sources/rows';
import { readCatalogQuery } from '@/lib/features/catalog/catalog-query';
import { detailsOf } from '@/lib/features/catalog/details';
import { installsOf } from '@/lib/features/catalog/installs';
import { viewPackage } from '@/lib/features/catalog/package-view';
import { searchCatalog } from '@/lib/features/catalog/search';
import { progressOf } from '@/lib/features/install/progress';
import { catalogOfManifest } from '@/lib/state/catalogs';
import { readRecords } from '@/server/changes/read-history';
import { installView } from '@/server/engines/v0/install';
import { readPlanReview } from '@/server/features/approvals/review';
import { olmReport, problemsView } from '@/server/features/doctor/diagnosis';
import { labFacts } from '@/server/features/lab/lab';
import { podsView } from '@/server/features/logs/operator-log';
import { mapView } from '@/server/features/object-map/map';
import { eventsView, objectListView, objectView } from '@/server/features/objects/objects';
import { operandsView } from '@/server/features/operands/apis';
import { labOperands } from '@/server/features/operands/lab-operands';
import { operatorListView, operatorView } from '@/server/features/operators/operators';
import { readExport } from '@/server/features/pins/export';
import { readSettings } from '@/server/features/pins/subscription-views';
import { shellView } from '@/server/features/shell/shell';
import { optionalFields, without } from '@/server/features/testing/optional-fields';
import { leftoversView } from '@/server/features/uninstall/leftovers';
import { uninstallView } from '@/server/features/uninstall/uninstall';
import { setRuntime } from '@/server/session/runtime';
import { editRecording } from '@/server/testing/sessions';
import { lacksShared } from '@/server/testing/shared';

/** What every page asks the server for. */
async function viewsOf(session) {
  const state = await session.state({ withCatalogs: true });
  const { subscriptions, installPlans, packageManifests } = state;
  const ofOperator = ({ metadata: { namespace, name } }) => [
    ...[operatorView, eventsView, mapView, operandsView, podsView, uninstallView].map(
      (view) => () => view(session, { namespace, name }),
    ),
    () => labFacts(session, { namespace, name }, () => labOperands(session, { namespace, name })),
    () => readRecords(session, { namespace }),
    () => readSettings(session, namespace, name),
    () => progressOf(state, namespace, name),
  ];
  const ofPackage = (manifest) => {
    const [id, name] = [catalogOfManifest(manifest), manifest.metadata.name];
    return [
      async () => detailsOf(viewPackage(state, id, name, await session.catalog(id))),
      () => detailsOf(viewPackage(state, id, name, { status: 'unavailable', reason: 'Down.' })),
      () => installsOf(state, id, name),
      () => installView(session, { catalog: `${id.namespace}/${id.name}`, package: name }),
    ];
  };
  const ofKind =
    ({ plural: kind }) =>
    async () => {
      for (const { namespace, name } of (await objectListView(session, { kind })).rows)
        await objectView(session, { kind, namespace, name });
    };
  return [
    ...[operatorListView, problemsView].map((view) => () => view(session, {})),
    ...[shellView, olmReport, leftoversView, readExport].map((view) => () => view(session)),
    () => catalogsViewOf(state),
    () => searchCatalog(state, readCatalogQuery(new URLSearchParams()), 0),
    ...Object.values(OLM_RESOURCES).map(ofKind),
    ...subscriptions.items.flatMap(ofOperator),
    ...installPlans.items.map(
      ({ metadata }) =>
        () =>
          readPlanReview(session, { namespace: metadata.namespace, name: metadata.name }),
    ),
    ...packageManifests.items.flatMap(ofPackage),
  ];
}

/** The objects around one, which keeps each of a thousand rounds small. */
function surroundings(objects, example) {
  const subscriptions = objects.filter(({ kind }) => kind === 'Subscription');
  const isAbout = ({ metadata }, { spec }) => metadata.name.includes(spec.name.split('-')[0]);
  const { metadata } =
    subscriptions.find((each) => each.metadata.namespace === example.metadata.namespace || isAbout(example, each)) ??
    subscriptions.find((each) => each.metadata.namespace === 'team-03') ??
    subscriptions[0];
  const own = subscriptions.filter((each) => each.metadata.namespace === metadata.namespace);
  return objects.filter((object) => {
    const { namespace } = object.metadata;
    if (object === example || own.some((each) => isAbout(object, each))) return true;
    return object.kind !== 'PackageManifest' && [metadata.namespace, 'olm'].includes(namespace);
  });
}

describe.skipIf(lacksShared())('with any one optional field removed', () => {
  setRuntime({ contexts: ['test'] });
  test.each(['troubled/cluster.json', 'walkthrough/3-upgraded.json'])(
    'no view of %s crashes',
    { timeout: 600_000 },
    async (file) => {
      const recording = await editRecording(file);
      const fields = optionalFields(recording.items);
      expect(fields.length).toBeGreaterThan(500);
      const crashes = new Map();
      for (const [kind, path, example] of fields) {
        const session = recording.open(without(surroundings(recording.items, example), [kind, path]));
        for (const view of await viewsOf(session)) {
          try {
            await view();
          } catch (error) {
            if (!isFailure(error)) crashes.set(error.stack.split('\n').slice(0, 2).join(), [kind, ...path].join('.'));
          }
        }
        session.close();
      }
      expect([...crashes]).toEqual([]);
    },
  );
});
