import type { RequestOptions } from 'node:https';
import { Duplex, PassThrough } from 'node:stream';
import type { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { PortForward } from '@kubernetes/client-node/dist/portforward.js';
import type { Credentials } from '@/server/sources/kubeconfig/credentials';
import { failureOfStatus } from './transport';

export async function forwardPort(
  credentials: Credentials,
  namespace: string,
  pod: string,
  port: number,
): Promise<Duplex> {
  const fromPod = new PassThrough();
  const toPod = new PassThrough();
  const errors = new PassThrough();
  const config: Pick<KubeConfig, 'getCurrentCluster' | 'applyToHTTPSOptions'> = {
    getCurrentCluster: () => ({ name: '', server: credentials.target.cluster.server, skipTLSVerify: false }),
    applyToHTTPSOptions: (options) => credentials.applyToHTTPSOptions(options as RequestOptions),
  };
  const forwarder = new PortForward(config as KubeConfig);
  const open = (): ReturnType<PortForward['portForward']> =>
    forwarder.portForward(encodeURIComponent(namespace), encodeURIComponent(pod), [port], fromPod, errors, toPod);
  const opened = await open()
    .catch((event: { error?: NodeJS.ErrnoException }) => {
      // It may have taken a kept-alive connection that the server was closing.
      if (event.error?.code !== 'ECONNRESET') throw event;
      credentials.dropIdleConnections();
      return open();
    })
    .catch(({ message = 'the WebSocket did not open' }: { message?: string }) => {
      const code = Number(/server response: (\d+)/.exec(message)?.[1]);
      throw failureOfStatus(code, `Port-forward to Pod ${namespace}/${pod} failed: ${message}`);
    });
  const socket = opened as Exclude<typeof opened, () => unknown>;
  const connection = Duplex.from({ readable: fromPod, writable: toPod });
  errors.on('data', (message: Buffer) => connection.destroy(new Error(message.toString())));
  // The client writes what arrives even after the streams are destroyed.
  fromPod.on('error', () => socket.terminate());
  socket.on('close', () => fromPod.end());
  connection.on('close', () => socket.terminate());
  return connection;
}
