import { readFile } from 'node:fs/promises';
import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { Failure, messageOf } from '@/lib/base/errors';
import type { IssuedCredential, KubeContext } from './target';

const REUSE_MS = 60_000;
/** Every list retries by itself, and each try must not prompt again or open another browser tab. */
const FAILURE_REUSE_MS = 15_000;
const OWN_CREDENTIALS = ['token', 'tokenFile', 'username', 'client-certificate', 'client-certificate-data'];

/**
 * The client's KubeConfig, with what it lacks: one keep-alive agent, `tokenFile`, the impersonation settings beyond
 * `as`, and kubectl's way with proxies, exec plugins and OIDC.
 */
export class Credentials extends KubeConfig {
  /** Goes up each time that the credentials are forgotten. */
  generation = 0;
  private resolved?: { options: Promise<RequestOptions>; until: number };
  private issued?: IssuedCredential;
  private pool?: { agent: Agent; certificate: string };

  constructor(readonly target: KubeContext) {
    super();
    const { cluster, user, proxy } = target;
    const plainHttp = cluster.server.startsWith('http:') && { 'insecure-skip-tls-verify': true };
    // As with kubectl, a SOCKS5 proxy resolves the server's name.
    const proxied = proxy && { 'proxy-url': proxy.replace(/^socks5:/, 'socks5h:') };
    const issuers = { exec: undefined, ...(usesOidc(target) && { 'auth-provider': undefined }) };
    this.loadFromString(
      JSON.stringify({
        'current-context': 'only',
        clusters: [{ name: 'only', cluster: { ...cluster, ...plainHttp, ...proxied } }],
        users: [{ name: 'only', user: { ...user, ...issuers } }],
        contexts: [{ name: 'only', context: { cluster: 'only', user: 'only' } }],
      }),
    );
  }

  /** Makes the next request get its credentials anew. Requests that were refused together have them fetched once. */
  forget(generation: number): void {
    if (generation !== this.generation) return;
    this.generation++;
    this.resolved = this.issued = undefined;
  }

  /** Idle connections may have died with the one that failed. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.pool?.agent.freeSockets ?? {}).flat()) socket?.destroy();
  }

  close(): void {
    this.pool?.agent.destroy();
  }

  override async applyToHTTPSOptions(options: RequestOptions): Promise<void> {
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
    if (usesOidc(this.target)) return (await import('./oidc')).oidcCredential(this.target);
    const needsPlugin = user.exec && !OWN_CREDENTIALS.some((field) => user[field]);
    return needsPlugin ? (await import('./exec-plugin')).runExecPlugin(this.target) : undefined;
  }

  private async resolve(): Promise<RequestOptions> {
    const { user, context } = this.target;
    const options: RequestOptions = { headers: impersonationHeaders(this.target) };
    try {
      this.issued = await this.issue();
      Object.assign(options, this.issued?.certificate);
      await super.applyToHTTPSOptions(options);
      const token = user.tokenFile ? (await readFile(String(user.tokenFile), 'utf8')).trim() : this.issued?.token;
      if (token) options.headers = { ...options.headers, Authorization: `Bearer ${token}` };
    } catch (error) {
      throw new Failure(
        'unauthorized',
        `The credentials of context ${context} cannot be loaded: ${messageOf(error).trim()}`,
      );
    }
    const certificate = String(options.cert);
    if (this.pool?.certificate !== certificate) {
      this.dropIdleConnections();
      this.pool = { agent: Object.assign(options.agent as Agent, { keepAlive: true }), certificate };
    }
    return { ...options, agent: this.pool.agent };
  }
}

function impersonationHeaders({ user }: KubeContext): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {};
  if (typeof user['as-uid'] === 'string') headers['Impersonate-Uid'] = user['as-uid'];
  if (Array.isArray(user['as-groups'])) headers['Impersonate-Group'] = user['as-groups'].map(String);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = [values].flat().map(String);
  }
  return headers;
}

function usesOidc({ user }: KubeContext): boolean {
  return (user['auth-provider'] as { name?: string } | undefined)?.name === 'oidc';
}
