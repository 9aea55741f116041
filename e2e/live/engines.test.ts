import { beforeAll, describe, expect, it } from 'vitest';
import { isRolledOut, isStillStarting } from '@/lib/state/extension-objects';
import {
  addNamespace,
  create,
  eventually,
  find,
  installByHand,
  kubectl,
  olmscope,
  serveCatalog,
  unique,
  waitingPlan,
} from './lab';

const CATALOG = unique('engines');
const [extended, moved] = [unique('back'), unique('round')];
const versions = { '1.0.0': {}, '1.1.0': {} };

async function done(command: string, name: string, ...flags: string[]) {
  const reply = await olmscope([...command.split(' '), '--package', `${name}-operator`, '--pull', '--yes', ...flags]);
  expect(reply, JSON.stringify(reply)).toMatchObject({ code: 0, outcome: 'done' });
}

const addKettle = (name: string) =>
  create({
    apiVersion: `${name}.example.com/v1`,
    kind: 'Kettle',
    metadata: { name: 'tea', namespace: name },
    spec: { replicas: 1 },
  });
const kettleUid = async (name: string) => (await find(`kettles.${name}.example.com`, 'tea', name)).metadata.uid;

beforeAll(() =>
  serveCatalog(
    CATALOG,
    [extended, moved].map((name) => ({ name, versions })),
    { v1: true },
  ),
);

describe.concurrent('by its package', () => {
  it('an extension is held, upgraded without ever looking failed, and taken back', async () => {
    const [name, pkg] = [extended, `${extended}-operator`];
    await done('install', name, '--olm', 'v1', '--from-catalog', CATALOG, '--version', '1.0.0', '-n', name);
    await addKettle(name);
    const uid = await kettleUid(name);
    await done('hold', name, '--reason', 'Freeze');
    expect(await olmscope(['approve', '--package', pkg, '--pull', '--yes'])).toMatchObject({ outcome: 'refused' });
    await done('release', name);

    const deployments = `/apis/apps/v1/namespaces/${name}/deployments`;
    const { resourceVersion } = JSON.parse(await kubectl(`get --raw ${deployments}`)).metadata;
    await done('approve', name);
    const events = await kubectl(
      `get --raw ${deployments}?watch=1&timeoutSeconds=3&resourceVersion=${resourceVersion}`,
    );
    const looks = events
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).object)
      .map((deployment) => (isRolledOut(deployment) ? 'done' : isStillStarting(deployment) ? 'starting' : 'failed'));
    expect([...new Set(looks)].sort()).toEqual(['done', 'starting']);

    await done('go-back', name);
    const { spec, status } = await find('clusterextension', pkg);
    expect(spec.source.catalog).toMatchObject({ version: '1.0.0', upgradeConstraintPolicy: 'CatalogProvided' });
    expect([status.install.bundle.version, await kettleUid(name)]).toEqual(['1.0.0', uid]);
  });

  it('an operator of OLM v0 is held, moved to v1, and brought back to v0 with its resources', async () => {
    const [name, pkg] = [moved, `${moved}-operator`];
    await addNamespace(name, 'all');
    await installByHand(name, CATALOG, pkg, `${pkg}.v1.0.0`);
    await addKettle(name);
    const uid = await kettleUid(name);
    const plan = (await waitingPlan(name, `${pkg}.v1.1.0`)).metadata.name;
    const holds = async () =>
      [await find('installplan', plan, name), await find('subscription', pkg, name)].map(
        ({ metadata }) => metadata.annotations?.['olmscope/hold'],
      );
    await done('hold', name, '--reason', 'Freeze');
    expect(await holds()).toEqual(['Freeze', 'Freeze']);
    await done('release', name);
    expect(await holds()).toEqual([undefined, undefined]);
    expect((await olmscope(['find', '--image', `${name}/operator:1.0.0`, '-n', name])).matches).toMatchObject([
      { package: pkg, clearedBy: '1.1.0' },
    ]);

    await done('migrate apply', name);
    await done('uninstall', name);
    await eventually('its Deployment to go', async () => !(await find('deployment', pkg, name)));
    await done('install', name, '--olm', 'v0', '--from-catalog', CATALOG, '-n', name);
    expect((await find('csv', `${pkg}.v1.1.0`, name)).status.phase).toBe('Succeeded');
    expect(await kettleUid(name)).toBe(uid);
  });
});
