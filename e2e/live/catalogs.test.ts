import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import {
  addNamespace,
  buildCatalog,
  create,
  eventually,
  find,
  kubectl,
  list,
  openApp,
  running,
  serveCatalog,
  subscribe,
  unique,
} from './lab';

const [MOVER, STUCK, EXTENSION] = ['mover', 'stuck', 'follower'].map(unique);
const csvOf = (name, version) => `${name}-operator.v${version}`;
const operator = (name, ...versions) => ({ name, versions: Object.fromEntries(versions.map((each) => [each, {}])) });

let app;
// Without --pull: the image that the user types is read, and the bundles that it names are not.
beforeAll(async () => void (app = await openApp()));
afterAll(() => app?.stop());

const failureOf = ({ expected }) =>
  eventually('the failure to show', async () => {
    const seen = await app.post('changes/outcome', { expected });
    return seen.find(({ status }) => status === 'failed');
  });

describe.concurrent("a catalog's new image", () => {
  test('upgrades and strands the Subscriptions that its preview names, and a wrong one is seen to fail', async () => {
    // The catalog is local to a namespace, so that it blocks no other while it is down.
    const id = { namespace: unique('release'), name: unique('release') };
    await addNamespace(id.namespace);
    await serveCatalog(id.name, [operator(MOVER, '1.0.0'), operator(STUCK, '1.0.0')], { namespace: id.namespace });
    const image = await buildCatalog(unique('release-next'), [
      operator(MOVER, '1.0.0', '1.1.0'),
      operator(STUCK, '2.0.0'),
    ]);
    for (const name of [MOVER, STUCK]) {
      const spec = { sourceNamespace: id.namespace, installPlanApproval: 'Automatic' };
      await subscribe(id.namespace, id.name, `${name}-operator`, spec);
      await running(id.namespace, csvOf(name, '1.0.0'));
    }

    const input = { ...id, action: 'image', image };
    await eventually('a forecast', async () => {
      const { change } = await app.preview('edit-catalog', input);
      return !change.consequences[0].includes('cannot be forecast');
    });
    const change = await app.apply('edit-catalog', input);
    expect(change.consequences).toEqual(
      expect.arrayContaining([
        'With the new image, 1 operator is stranded and 1 operator upgrades without approval.',
        `${MOVER}-operator 1.0.0 in ${id.namespace} goes to 1.1.0, without approval.`,
        expect.stringContaining(`${STUCK}-operator 1.0.0 in ${id.namespace} is stranded`),
        expect.stringContaining('could not be read, so those upgrades are not reviewed'),
      ]),
    );
    await app.follow(change);
    await running(id.namespace, csvOf(MOVER, '1.1.0'));
    const planned = (await list('installplans', id.namespace)).flatMap(({ spec }) => spec.clusterServiceVersionNames);
    expect(planned).not.toContain(csvOf(STUCK, '2.0.0'));

    const wrong = await app.apply('edit-catalog', { ...input, image: 'registry.example/missing:1' });
    expect(wrong.consequences.join(' ')).toContain('The new catalog could not be read');
    expect((await failureOf(wrong)).happened).toContain('cannot pull its image');
  });

  test('moves the extension that its preview names, and a wrong one is seen to fail', async () => {
    const name = unique('v1-release');
    const ref = await buildCatalog(name, [operator(EXTENSION, '1.0.0')]);
    const image = await buildCatalog(unique('v1-release-next'), [operator(EXTENSION, '1.0.0', '1.1.0')]);
    const apiVersion = 'olm.operatorframework.io/v1';
    await create({
      apiVersion,
      kind: 'ClusterCatalog',
      metadata: { name },
      spec: { source: { type: 'Image', image: { ref } } },
    });
    await addNamespace(EXTENSION, 'none');
    await kubectl(`create serviceaccount installer -n ${EXTENSION}`);
    await kubectl(
      `create clusterrolebinding ${EXTENSION} --clusterrole=cluster-admin --serviceaccount=${EXTENSION}:installer`,
    );
    const selector = { matchLabels: { 'olm.operatorframework.io/metadata.name': name } };
    const source = { sourceType: 'Catalog', catalog: { packageName: `${EXTENSION}-operator`, selector } };
    const spec = { namespace: EXTENSION, serviceAccount: { name: 'installer' }, source };
    await create({ apiVersion, kind: 'ClusterExtension', metadata: { name: EXTENSION }, spec });
    const installed = async () => (await find('clusterextension', EXTENSION)).status?.install?.bundle.version;
    await eventually('the extension', installed);

    const input = { ...clusterCatalogId(name), action: 'image', image };
    const change = await app.apply('edit-catalog', input);
    expect(change.consequences).toContain(`${EXTENSION} 1.0.0 in ${EXTENSION} goes to 1.1.0, without approval.`);
    await app.follow(change);
    expect(await installed()).toBe('1.1.0');

    // catalogd goes on serving the image before, so this blocks nobody.
    const wrong = await app.apply('edit-catalog', { ...input, image: 'registry.example/missing:1' });
    expect((await failureOf(wrong)).happened).toContain('OLM cannot unpack the image');
  });
});
