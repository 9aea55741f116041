import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { listen } from '../cluster/processes';

export const CLIENT = { id: 'olmscope', secret: 'client-secret' };

/** Stands in for an OpenID Connect provider. It signs in whoever `user` names, and each grant is good for one use. */
export async function startIdentityProvider() {
  const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-oidc-'));
  const [caFile, keyFile] = ['tls.crt', 'tls.key'].map((name) => path.join(folder, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=oidc -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', caFile, '-keyout', keyFile], { stdio: 'pipe' });
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const grants = new Map();
  const grant = (claims) => [...grants.set(randomUUID(), claims).keys()].at(-1);

  function idToken({ user, nonce = undefined, seconds = 3600 }) {
    const exp = Math.floor(Date.now() / 1000) + seconds;
    const claims = {
      iss: issuer,
      aud: CLIENT.id,
      sub: user,
      email: `${user}@example.com`,
      email_verified: true,
      nonce,
      iat: exp - 3600,
      exp,
    };
    const signed = [{ alg: 'RS256', kid: 'only' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
  }

  function redeem(form) {
    const code = form.get('code') ?? form.get('refresh_token');
    const claims = grants.get(code);
    // Like some real providers, it takes the client's secret in the form alone.
    if (form.get('client_secret') !== CLIENT.secret) return [401, { error: 'invalid_client' }];
    if (!grants.delete(code)) return [400, { error: 'invalid_grant' }];
    const tokens = { id_token: idToken(claims), access_token: 'opaque', refresh_token: grant(claims) };
    return [200, { ...tokens, token_type: 'Bearer', expires_in: 3600 }];
  }

  const server = createServer(
    { cert: readFileSync(caFile), key: readFileSync(keyFile) },
    async (incoming, response) => {
      const { pathname } = new URL(incoming.url, issuer);
      const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
      const [status, body] =
        pathname === '/token'
          ? redeem(new URLSearchParams(await text(incoming)))
          : pathname === '/keys'
            ? [200, { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'only', alg: 'RS256', use: 'sig' }] }]
            : [
                200,
                { issuer, ...endpoints, jwks_uri: `${issuer}/keys`, id_token_signing_alg_values_supported: ['RS256'] },
              ];
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    },
  );
  const issuer = `https://127.0.0.1:${await listen(server)}`;

  return {
    issuer,
    caFile,
    idToken,
    refreshTokenFor: (user) => grant({ user }),
    /** Where the provider's sign-in page would send the browser, once `user` has signed in at that address. */
    signIn(user, address) {
      const query = new URL(address).searchParams;
      const code = grant({ user, nonce: query.get('nonce') ?? undefined });
      return `${query.get('redirect_uri')}?${new URLSearchParams({ code, state: query.get('state') })}`;
    },
    /** With these, the API server knows a user by the token's subject. */
    apiServerArgs: [
      `--oidc-issuer-url=${issuer}`,
      `--oidc-client-id=${CLIENT.id}`,
      `--oidc-ca-file=${caFile}`,
      '--oidc-username-prefix=-',
    ],
    stop() {
      server.close().closeAllConnections();
      rmSync(folder, { recursive: true });
    },
  };
}
