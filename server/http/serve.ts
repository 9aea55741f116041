import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import path from 'node:path';
import { Failure, messageOf } from '@/lib/base/errors';
import { setRuntime, type Runtime } from '@/server/session/runtime';
import { passGate, type GateOptions } from './gate';
import { launchTokenAdmission, randomToken } from './launch-token';
import { log, logConsole } from './log';
import { BASE_PATH } from './responses';
import { tokenAdmission } from './sign-in';
import { WorkerPool } from './workers/pool';

export interface ServeOptions {
  host: string;
  port: number;
  /** Set for a shared server. */
  publicUrl?: URL;
}

// This file is two folders deep, in the source and in the bundle alike.
const PROJECT_ROOT = path.resolve(import.meta.dirname, '../..');

/** Starts the dashboard, and resolves with the address to open. */
export async function serve(runtime: Runtime, { host, port, publicUrl }: ServeOptions): Promise<URL> {
  const development = process.env.OLMSCOPE_DEV === '1';
  if (!development && !existsSync(path.join(PROJECT_ROOT, '.next', 'BUILD_ID'))) {
    throw new Failure('invalid', 'The dashboard is not built yet. Run npm run build.');
  }
  if (!development) runtime.workers = new WorkerPool(path.join(PROJECT_ROOT, 'dist/cli/worker.js'));
  setRuntime(runtime);
  const server = createServer();
  const boundPort = await listen(server, host, port);
  const ownOrigin = (name: string): URL => new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${boundPort}`);
  const token = process.env.OLMSCOPE_TOKEN || randomToken();
  const gate: GateOptions = {
    development,
    origins: publicUrl ? [publicUrl] : [host, 'localhost', '127.0.0.1', '::1'].map(ownOrigin),
    probesFromAnyHost: publicUrl !== undefined,
    admit: publicUrl ? tokenAdmission(runtime, publicUrl) : launchTokenAdmission(token, boundPort),
  };

  const ready = prepareNext(server, development, boundPort);
  server.on('request', async (request, response) => {
    if (publicUrl) logWhenDone(request, response);
    try {
      const handle = await ready;
      if (await passGate(request, response, gate)) await handle(request, response);
    } catch (error) {
      log('error', 'A request failed', { error: messageOf(error) });
      response.destroy();
    }
  });
  await ready;
  return publicUrl ?? new URL(`${BASE_PATH || '/'}?token=${encodeURIComponent(token)}`, ownOrigin(host));
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const message = isTaken
      ? `Port ${port} is in use. Choose another with --port, or any free one with --port 0.`
      : messageOf(error);
    throw new Failure('invalid', message);
  }
  return (server.address() as AddressInfo).port;
}

async function prepareNext(
  server: Server,
  dev: boolean,
  port: number,
): Promise<(request: IncomingMessage, response: ServerResponse) => Promise<void>> {
  // next.config.js is read again at start, and must say what it said during the build.
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    NEXT_MANUAL_SIG_HANDLE: '1',
    OLMSCOPE_BASE_PATH: BASE_PATH,
  });
  if (!dev) logConsole();
  const { default: next } = await import('next');
  // Next takes over WebSocket upgrades, past the gate, on the server that it is given. Only development needs them.
  const app = next({ dev, dir: PROJECT_ROOT, hostname: '127.0.0.1', port, httpServer: dev ? server : createServer() });
  await app.prepare();
  return app.getRequestHandler();
}

function logWhenDone({ method, url = '' }: IncomingMessage, response: ServerResponse): void {
  const started = performance.now();
  const [pathname] = url.split('?');
  if (pathname?.endsWith('/healthz')) return;
  response.on('close', () =>
    log('info', 'request', {
      method,
      path: pathname,
      status: response.statusCode,
      ms: Math.round(performance.now() - started),
    }),
  );
}
