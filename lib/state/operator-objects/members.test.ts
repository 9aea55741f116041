import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { drawMap } from '@/lib/features/object-map/object-map';
import { isCopy } from '@/lib/state/csv';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { findOperator } from '../find-operator';
import { memberKey } from './member';
import { membersOfOperator } from './members';

const read = (file) => JSON.parse(readFileSync(sharedPath('recordings', file), 'utf8')).items;
const keyOf = (object) => memberKey(idOf(object));
const STATE = [
  'subscriptions',
  'installPlans',
  'csvs',
  'catalogSources',
  'operatorGroups',
  'operatorConditions',
  'packageManifests',
];

function mapOf(objects, namespace, name) {
  const itemsOf = (key) => objects.filter((object) => object.kind === RESOURCES[key].kind && !isCopy(object));
  const state = {
    catalogs: {},
    ...Object.fromEntries(STATE.map((key) => [key, { status: 'ready', items: itemsOf(key) }])),
  };
  const inState = new Set(STATE.flatMap((key) => state[key].items));
  const operator = findOperator(state, namespace, name);
  return {
    operator,
    members: membersOfOperator(
      state,
      operator,
      objects.filter((object) => !inState.has(object)),
    ),
  };
}

describe.skipIf(lacksShared())('the object map of the recordings', () => {
  const grafana = (file = '3-upgraded') => mapOf(read(`walkthrough/${file}.json`), 'operators', 'grafana-operator');

  test('holds everything named for the Grafana Operator or its bundles, and nothing else that OLM made', () => {
    const made = read('walkthrough/3-upgraded.json').filter(
      ({ kind, metadata }) =>
        !['Event', 'PackageManifest', 'Grafana'].includes(kind) &&
        /grafana|^install-|^[0-9a-f]{58}|global-operators/.test(metadata.name),
    );
    const mapped = grafana().members.filter(({ part }) => part !== 'catalog');
    expect(mapped.map(({ object }) => keyOf(object)).sort()).toEqual(made.map(keyOf).sort());
  });

  test('what goes with the CSV is what the uninstall removed, Subscription and plans aside', () => {
    const left = new Set(read('walkthrough/4-uninstalled.json').map(keyOf));
    const members = grafana().members.filter(({ part }) => part !== 'subscription' && part !== 'plan');
    expect(members.filter(({ goesWithCsv }) => goesWithCsv)).toEqual(
      members.filter(({ object }) => !left.has(keyOf(object))),
    );
  });

  test('every edge names its evidence', () => {
    const { edges } = drawMap(grafana().members, new Map());
    expect(edges.filter(({ evidence }) => !evidence)).toEqual([]);
    expect(edges).toContainEqual({ from: 'catalog', to: 'subscription', evidence: 'spec.source' });
    expect(edges).toContainEqual({ from: 'cluster-bindings', to: 'cluster-roles', evidence: 'roleRef' });
  });

  test('a waiting install shows what is to come, and an unread kind is not called empty', () => {
    const { nodes } = drawMap(grafana('1-install-waiting').members, new Map([['Pod', 'forbidden']]));
    expect(nodes.find(({ part }) => part === 'csv')).toEqual({ part: 'csv', objects: [], unread: undefined });
    expect(nodes.find(({ part }) => part === 'pods').unread).toBe('forbidden');
    expect(nodes.find(({ part }) => part === 'plan').objects[0].health.text).toBe('RequiresApproval');
  });

  test('in a troubled cluster no operator claims a neighbour’s Deployment, and generated Subscriptions are found', () => {
    const objects = read('troubled/cluster.json');
    const maps = objects
      .filter(({ kind }) => kind === 'Subscription')
      .map(({ metadata }) => mapOf(objects, metadata.namespace, metadata.name).members);
    const keysOf = (wanted) => maps.flat().flatMap(({ part, object }) => (part === wanted ? keyOf(object) : []));
    const generated = objects.filter(({ metadata }) => metadata.annotations?.['olm.generated-by']);
    expect(keysOf('deployment')).toEqual([...new Set(keysOf('deployment'))]);
    expect(keysOf('dependencies').sort()).toEqual(generated.map(keyOf).sort());
  });
});
