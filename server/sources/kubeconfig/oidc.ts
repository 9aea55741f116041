import { readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import * as oidc from 'openid-client';
import { Agent, fetch, ProxyAgent, type RequestInit } from 'undici';
import { messageOf } from '@/lib/base/errors';
import { patienceSeconds } from '../cluster';
import { proxyFromEnvironment } from '../proxy';
import { loadKubeconfig, type KubeconfigEntry } from './load';
import type { IssuedCredential, KubeContext } from './target';

/** As in kubectl, which allows for clocks that differ. */
const EXPIRY_MARGIN_MS = 10_000;

type Provider = Partial<Record<string, string>>;

/** A refresh token may be good for one use, so two contexts of one user must not refresh at once. */
let lastRefresh: Promise<unknown> = Promise.resolve();

/** The token of the `oidc` auth-provider, refreshed once it has expired. */
export function oidcCredential(target: KubeContext): Promise<IssuedCredential> {
  const credential = lastRefresh.then(() => currentToken(target));
  lastRefresh = credential.catch(() => undefined);
  return credential.then((token) => ({ token, expiresAt: expiryOf(token) }));
}

async function currentToken({ user, userEntry }: KubeContext): Promise<string> {
  // kubectl may have refreshed it since olmscope started.
  const saved = userEntry && (await loadKubeconfig(userEntry.file).catch(() => undefined))?.users.get(userEntry.name);
  const provider = providerOf(saved || user);
  const { 'id-token': idToken, 'refresh-token': refreshToken } = provider;
  if (idToken && expiryOf(idToken) > Date.now()) return idToken;
  if (!refreshToken) throw new Error('its OIDC token has expired, and it has no refresh-token. Log in again.');
  const tokens = await refresh(provider, refreshToken);
  if (!tokens.id_token) throw new Error('the OIDC provider sent no id_token. Log in again.');
  if (userEntry) save(userEntry.file, [idToken, tokens.id_token], [refreshToken, tokens.refresh_token]);
  return tokens.id_token;
}

function providerOf(user: KubeconfigEntry): Provider {
  return (user['auth-provider'] as { config?: Provider } | undefined)?.config ?? {};
}

function expiryOf(token: string): number {
  try {
    return JSON.parse(Buffer.from(token.split('.')[1]!, 'base64url').toString()).exp * 1000 - EXPIRY_MARGIN_MS || 0;
  } catch {
    return 0;
  }
}

async function refresh(provider: Provider, refreshToken: string): Promise<oidc.TokenEndpointResponse> {
  const { 'idp-issuer-url': issuer, 'client-id': id, 'client-secret': secret } = provider;
  if (!issuer || !id) throw new Error('its oidc auth-provider needs idp-issuer-url and client-id.');
  const options = { [oidc.customFetch]: fetchFor(provider), timeout: patienceSeconds() };
  // Given the document's own address, the library lets an issuer differ by a last slash, as kubectl does.
  const address = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const grant = async (authentication: oidc.ClientAuth): Promise<oidc.TokenEndpointResponse> =>
    oidc.refreshTokenGrant(await oidc.discovery(address, id, undefined, authentication, options), refreshToken);
  try {
    if (!secret) return await grant(oidc.None());
    // Providers take the client's secret either in a header or in the form, and kubectl tries them in this order.
    return await grant(oidc.ClientSecretBasic(secret)).catch((error) => {
      if (!isRefusal(error)) throw error;
      return grant(oidc.ClientSecretPost(secret));
    });
  } catch (error) {
    if (!isRefusal(error)) {
      const { cause } = error as Error;
      throw new Error(
        `the OIDC provider at ${issuer} gave no token: ${messageOf(cause instanceof Error ? cause : error)}`,
      );
    }
    const why = error instanceof oidc.ResponseBodyError ? (error.error_description ?? error.error) : 'status 401';
    throw new Error(`${issuer} refused to refresh the token (${why}). Log in again.`);
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof oidc.ResponseBodyError || error instanceof oidc.WWWAuthenticateChallengeError;
}

function fetchFor(provider: Provider): oidc.CustomFetch {
  const { 'idp-certificate-authority': file, 'idp-certificate-authority-data': data } = provider;
  const tls = { ca: data ? Buffer.from(data, 'base64') : file ? readFileSync(file) : undefined };
  return async (url, init) => {
    const proxy = proxyFromEnvironment(url);
    const dispatcher = proxy ? new ProxyAgent({ uri: proxy, requestTls: tls }) : new Agent({ connect: tls });
    return (await fetch(url, { ...(init as RequestInit), dispatcher })) as unknown as Response;
  };
}

/** kubectl would be left with a spent refresh token, so the new ones replace the old. Nothing else in the file changes. */
function save(kubeconfig: string, ...changes: [old: string | undefined, fresh: unknown][]): void {
  try {
    const file = realpathSync(kubeconfig);
    let text = readFileSync(file, 'latin1');
    for (const [old, fresh] of changes) {
      if (!old || typeof fresh !== 'string' || !/^[\w.~+/=-]+$/.test(fresh)) continue;
      text = text.replace(/(-token["']?:\s*["']?)([^\s"',}]+)/g, (whole, key, value) =>
        value === old ? key + fresh : whole,
      );
    }
    const temporary = `${file}.${process.pid}.olmscope`;
    writeFileSync(temporary, text, { encoding: 'latin1', mode: statSync(file).mode });
    renameSync(temporary, file);
  } catch (error) {
    throw new Error(`the refreshed OIDC token cannot be saved in ${kubeconfig}: ${messageOf(error)}`);
  }
}
