import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { LiveCluster } from './live-cluster';

const NAMESPACE = { metadata: { name: 'a' }, status: { allowed: true } };
const REF = { type: RESOURCES.namespaces, name: 'a' };

async function clusterAt(server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening');
  const cluster = new LiveCluster({
    context: 'test',
    cluster: { server: `http://${host}:${server.address().port}` },
    user: {},
  });
  onTestFinished(() => (cluster.close(), server.close()) && undefined);
  return cluster;
}

/** A server that has answered once on its only connection, and hangs up on the next `hangUps` requests. */
async function closingServer(hangUps) {
  const requests = [];
  const server = createServer(({ method }, response) => {
    if (requests.push(method) > 1 && hangUps-- > 0) response.destroy();
    else response.end(JSON.stringify(NAMESPACE));
  });
  const cluster = await clusterAt(server);
  await cluster.get(REF);
  return { cluster, repeats: () => requests.length - 2 };
}

it.each([
  ['a read', (cluster) => cluster.get(REF)],
  ['an access review', (cluster) => cluster.can({ verb: 'get', type: REF.type })],
  ['a dry run', (cluster) => cluster.create(REF.type, NAMESPACE, { dryRun: true })],
])('%s on a connection that the server has just closed is sent once more', async (_, ask) => {
  const once = await closingServer(1);
  expect(await ask(once.cluster)).toBeTruthy();
  const always = await closingServer(Infinity);
  await expect(ask(always.cluster)).rejects.toMatchObject({ kind: 'unreachable' });
  expect([once.repeats(), always.repeats()]).toEqual([1, 1]);
});

it('a write is never sent again, since it may have happened', async () => {
  const { cluster, repeats } = await closingServer(1);
  await expect(cluster.patch(REF, {})).rejects.toMatchObject({ kind: 'unreachable' });
  expect(repeats()).toBe(0);
});

it('a compressed reply is read, and one that breaks off is no answer', async () => {
  const whole = gzipSync(JSON.stringify(NAMESPACE));
  const replies = [
    (response) => response.end(whole),
    (response) => response.write(whole.subarray(0, 20), () => response.destroy()),
  ];
  const server = createServer(({ headers }, response) =>
    replies.shift()(response.setHeader('Content-Encoding', headers['accept-encoding'])),
  );
  const cluster = await clusterAt(server, '127.0.0.2');
  expect(await cluster.get(REF)).toMatchObject(NAMESPACE);
  await expect(cluster.get(REF)).rejects.toMatchObject({ kind: 'unreachable' });
});
