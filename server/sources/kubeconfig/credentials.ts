import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { Failure, messageOf } from '@/lib/base/errors';
import { throughProxy, type Route } from '../proxy';
import type { KubeconfigEntry } from './load';
import type { IssuedCredential, KubeContext } from './target';

const REUSE_MS = 60_000;
/** Every list retries by itself, and each try must not prompt again or open another browser tab. */
const FAILURE_REUSE_MS = 15_000;
const OWN_CREDENTIALS = ['token', 'tokenFile', 'username', 'client-certificate', 'client-certificate-data'];

/**
 * A context's identity and its one keep-alive agent. The client's KubeConfig lacks `tokenFile`, most impersonation
 * settings and kubectl's way with plugins, and takes longer to load than a whole command should.
 */
export class Credentials {
  /** Goes up each time that the credentials are forgotten. */
  generation = 0;
  private resolved?: { options: Promise<RequestOptions>; until: number };
  private issued?: IssuedCredential;
  private pool?: { route: Route; certificate: string };

  constructor(readonly target: KubeContext) {}

  /** Makes the next request get its credentials anew. Requests that were refused together have them fetched once. */
  forget(generation: number): void {
    if (generation !== this.generation) return;
    this.generation++;
    this.resolved = this.issued = undefined;
  }

  /** Idle connections may have died with the one that failed. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.pool?.route.agent.freeSockets ?? {}).flat()) socket?.destroy();
  }

  close(): void {
    this.pool?.route.agent.destroy();
  }

  async applyToHTTPSOptions(options: RequestOptions): Promise<void> {
    if (!this.resolved || this.resolved.until < Date.now()) {
      const resolved = (this.resolved = { options: this.resolve(), until: Infinity });
      resolved.options.then(
        () => (resolved.until = Math.min(Date.now() + REUSE_MS, this.issued?.expiresAt ?? Infinity)),
        () => (resolved.until = this.target.user.exec ? Date.now() + FAILURE_REUSE_MS : 0),
      );
    }
    const { headers, ...rest } = await this.resolved.options;
    Object.assign(options, rest, { headers: { ...options.headers, ...headers } });
  }

  /** As with kubectl, credentials that the kubeconfig holds win over a plugin, which is then not run. */
  private async issue(): Promise<IssuedCredential | undefined> {
    if (this.issued && this.issued.expiresAt > Date.now()) return this.issued;
    const { user } = this.target;
    const provider = (user['auth-provider'] as { name?: string } | null | undefined)?.name;
    if (provider === 'oidc') return (await import('./oidc')).oidcCredential(this.target);
    if (OWN_CREDENTIALS.some((field) => user[field])) return undefined;
    if (user.exec) return (await import('./exec-plugin')).runExecPlugin(this.target);
    if (provider) throw new Error(`kubectl no longer has the auth-provider ${provider} either. Use an exec plugin.`);
    return undefined;
  }

  private async resolve(): Promise<RequestOptions> {
    let options: RequestOptions;
    try {
      this.issued = await this.issue();
      options = await requestOptionsOf(this.target, this.issued);
    } catch (error) {
      throw new Failure(
        'unauthorized',
        `The credentials of context ${this.target.context} cannot be loaded: ${messageOf(error).trim()}`,
      );
    }
    const certificate = String(options.cert);
    if (this.pool?.certificate !== certificate) {
      this.dropIdleConnections();
      this.pool = { route: await routeTo(this.target), certificate };
    }
    return { ...options, ...this.pool.route };
  }
}

async function routeTo({ cluster, proxy }: KubeContext): Promise<Route> {
  const { protocol, hostname } = new URL(cluster.server);
  if (proxy) return throughProxy(proxy, String(cluster['tls-server-name'] || hostname), true);
  return { agent: new (protocol === 'https:' ? https : http).Agent({ keepAlive: true }) };
}

async function requestOptionsOf({ cluster, user }: KubeContext, issued?: IssuedCredential): Promise<RequestOptions> {
  const pem = async (entry: KubeconfigEntry, field: string): Promise<string | undefined> => {
    const [file, data] = [entry[field], entry[`${field}-data`]];
    return file ? readFile(String(file), 'utf8') : data ? Buffer.from(String(data), 'base64').toString() : undefined;
  };
  const token = user.tokenFile ? (await readFile(String(user.tokenFile), 'utf8')).trim() : issued?.token || user.token;
  return {
    ca: await pem(cluster, 'certificate-authority'),
    cert: (await pem(user, 'client-certificate')) ?? issued?.certificate?.cert,
    key: (await pem(user, 'client-key')) ?? issued?.certificate?.key,
    ...(cluster['insecure-skip-tls-verify'] === true && { rejectUnauthorized: false }),
    ...(Boolean(cluster['tls-server-name']) && { servername: String(cluster['tls-server-name']) }),
    ...(Boolean(user.username) && { auth: `${user.username}:${user.password}` }),
    headers: { ...impersonationHeaders(user), ...(Boolean(token) && { Authorization: `Bearer ${token}` }) },
  };
}

function impersonationHeaders(user: KubeconfigEntry): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {};
  if (user.as) headers['Impersonate-User'] = String(user.as);
  if (typeof user['as-uid'] === 'string') headers['Impersonate-Uid'] = user['as-uid'];
  if (Array.isArray(user['as-groups'])) headers['Impersonate-Group'] = user['as-groups'].map(String);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = [values].flat().map(String);
  }
  return headers;
}
