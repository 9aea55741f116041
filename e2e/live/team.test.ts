import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseDocuments } from '@/lib/base/documents/parse';
import { projectRoot } from '@/server/testing/shared';
import { writeScratch } from '../support/files';
import { kettle } from '../support/plans';
import {
  addNamespace,
  create,
  eventually,
  installByHand,
  kubectl,
  olmscope,
  running,
  serveCatalog,
  unique,
  waitingPlan,
} from './lab';

const [TEAM, OTHER, CATALOG] = ['own-team', 'other-team', 'teams'].map(unique);
const PACKAGE = `${TEAM}-operator`;
const ACCOUNT = `${TEAM}:member`;
const csvOf = (version) => `${PACKAGE}.v${version}`;
const rule = (resource) => ({ apiGroups: [''], resources: [resource], verbs: ['get'] });
const VERSIONS = {
  '1.0.0': {},
  '1.1.0': { fields: ['colour'], clusterRules: [rule('nodes')] },
  '1.2.0': { fields: ['colour', 'shape'] },
  '1.3.0': { requiredFields: ['size'] },
};

let kubeconfig;
const asTeam = (command) => olmscope([...command.split(' '), '--namespace', TEAM, '--kubeconfig', kubeconfig]);
const may = (what) =>
  kubectl(`auth can-i ${what} --as system:serviceaccount:${ACCOUNT}`).then(
    () => true,
    () => false,
  );

/** The steps of docs/deployment.md, with names that no other run uses. */
beforeAll(async () => {
  await serveCatalog(CATALOG, [{ name: TEAM, versions: VERSIONS }]);
  await Promise.all([addNamespace(TEAM), addNamespace(OTHER)]);
  const file = path.join(projectRoot, 'deploy/dashboard/roles.yaml');
  const roles = parseDocuments(readFileSync(file, 'utf8'), file);
  await create(...roles.map((role) => ({ ...role, metadata: { name: unique(role.metadata.name) } })));
  await kubectl(`create serviceaccount member -n ${TEAM}`);
  await installByHand(TEAM, CATALOG, PACKAGE, csvOf('1.0.0'));
  const owned = await kubectl(`get clusterroles -l olm.owner.kind=OperatorGroup,olm.owner.namespace=${TEAM} -o name`);
  const bindings = [
    [unique('olmscope-team'), TEAM],
    [unique('olmscope-team-cluster')],
    [/olm\.og\.\S+\.view-\S+/.exec(owned)[0]],
    [unique('olmscope-catalog-reader'), 'olm'],
    [unique('olmscope-catalog-forwarder'), 'olm'],
  ];
  for (const [index, [role, namespace]] of bindings.entries()) {
    const kind = namespace ? `rolebinding -n ${namespace}` : 'clusterrolebinding';
    await kubectl(`create ${kind} ${unique(`team-${index}`)} --clusterrole=${role} --serviceaccount=${ACCOUNT}`);
  }
  const token = (await kubectl(`create token member -n ${TEAM}`)).trim();
  kubeconfig = writeScratch(
    'team.kubeconfig',
    readFileSync(process.env.KUBECONFIG, 'utf8').replace('token: admin', `token: ${token}`),
  );
  await create(kettle(TEAM, OTHER));
  await eventually('the rights', () => may(`list kettles.${TEAM}.example.com -A`));
  await waitingPlan(TEAM, csvOf('1.1.0'));
  return () => kubectl(`delete rolebinding -n olm ${unique('team-3')} ${unique('team-4')}`);
});

test('a team reviews its plan with every check, as an administrator does', async () => {
  const [own, admins] = [await asTeam('plans'), await olmscope(['plans', '--namespace', TEAM])];
  expect(own).toMatchObject({ code: 0, plans: [{ notChecked: [], affectsNotChecked: [] }] });
  const [{ verdict, gained, operators }] = admins.plans;
  expect(own.plans[0]).toMatchObject({ verdict, gained, operators: [{ ahead: operators[0].ahead }] });
  expect(operators[0].ahead).toEqual(['1.2.0', '1.3.0']);
  expect(await asTeam('status')).toMatchObject({ code: 0 });
});

test('its pins are approved hop by hop, up to one that a resource in another namespace would break', async () => {
  await kubectl(`annotate subscription ${PACKAGE} -n ${TEAM} olmscope/pin=1.2.0`);
  expect(await asTeam('pins approve --timeout 8m')).toMatchObject({ code: 0 });
  await running(TEAM, csvOf('1.2.0'));
  await waitingPlan(TEAM, csvOf('1.3.0'));
  expect(await asTeam('plans')).toMatchObject({ code: 1, plans: [{ willFail: ['crd-schema-conflict'] }] });
  expect((await asTeam('history')).entries).toContainEqual(
    expect.objectContaining({ by: `system:serviceaccount:${ACCOUNT}`, to: '1.2.0' }),
  );
});

test('it reads no Secret, and writes nothing outside its namespace', async () => {
  const refused = [
    ...[TEAM, OTHER, 'olm'].flatMap((namespace) => [`get secrets -n ${namespace}`, `list secrets -n ${namespace}`]),
    ...[OTHER, 'olm'].flatMap((namespace) =>
      ['patch installplans', 'create configmaps', 'patch configmaps', 'create events'].map(
        (what) => `${what} -n ${namespace}`,
      ),
    ),
    `patch subscriptions -n ${TEAM}`,
    `list pods -n ${OTHER}`,
    'update customresourcedefinitions',
  ];
  for (const what of refused) expect([what, await may(what)]).toEqual([what, false]);
  expect(await may(`patch installplans -n ${TEAM}`)).toBe(true);
});
