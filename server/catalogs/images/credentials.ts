import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { isWithinScope, registryOf, type ImageReference } from '@/lib/catalog/image-reference';
import { patienceSeconds } from '@/server/sources/cluster';
import { readText } from '@/server/sources/read-text';

export interface RegistryLogin {
  username: string;
  password: string;
  /** An OAuth refresh token, which some registries hand out in place of a password. */
  identityToken?: string;
  /** Where they were found, for messages. */
  origin: string;
}

const DOCKER_HUB_KEY = 'https://index.docker.io/v1/';

export const configHome = (): string => process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config');
export const dockerHome = (): string => process.env.DOCKER_CONFIG || path.join(homedir(), '.docker');

/** In Podman's order. */
function authFiles(): string[] {
  const { REGISTRY_AUTH_FILE, XDG_RUNTIME_DIR } = process.env;
  if (REGISTRY_AUTH_FILE) return [REGISTRY_AUTH_FILE];
  const runtime = XDG_RUNTIME_DIR ? `${XDG_RUNTIME_DIR}/containers` : `/run/containers/${process.getuid?.()}`;
  const podman = [runtime, path.join(configHome(), 'containers')].map((folder) => path.join(folder, 'auth.json'));
  return [...podman, path.join(dockerHome(), 'config.json')].filter((file) => existsSync(file));
}

/** What `podman login` or `docker login` saved for this image. */
export async function findCredentials(image: ImageReference): Promise<RegistryLogin | undefined> {
  const registry = registryOf(image);
  const server = registry === 'docker.io' ? DOCKER_HUB_KEY : registry;
  for (const file of authFiles()) {
    const config = await readConfig(file);
    const helper = [['credHelpers', registry], ['credHelpers', server], ['credsStore']]
      .map((field) => valueAt(config, field))
      .find(Boolean);
    const found = (helper ? await askHelper(String(helper), server) : undefined) ?? savedIn(config, image, file);
    if (found) return found;
  }
  return undefined;
}

async function readConfig(file: string): Promise<unknown> {
  const text = await readText(file);
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    // The parser's message would quote the file, and so a password.
    throw new Failure('invalid', `${file}, which holds registry credentials, is not valid JSON.`);
  }
}

/** Podman's keys may name a namespace or a repository, and Docker's may be URLs. The most specific one counts. */
function savedIn(config: unknown, image: ImageReference, origin: string): RegistryLogin | undefined {
  const auths = valueAt(config, ['auths']);
  const [entry] = Object.entries(isRecord(auths) ? auths : {})
    .map(([key, value]) => ({ scope: scopeOf(key), fields: isRecord(value) ? value : {} }))
    .filter(
      ({ scope, fields }) => isWithinScope(image, scope) && (fields.auth || fields.password || fields.identitytoken),
    )
    .sort((a, b) => b.scope.length - a.scope.length);
  if (!entry) return undefined;
  const { auth, username = '', password = '', identitytoken } = entry.fields;
  const pair = auth ? Buffer.from(String(auth), 'base64').toString() : `${username}:${password}`;
  const colon = pair.indexOf(':');
  if (colon < 0)
    throw new Failure('invalid', `In ${origin}, the auth of ${entry.scope} is not USER:PASSWORD in base64.`);
  const identityToken = identitytoken ? String(identitytoken) : undefined;
  return { username: pair.slice(0, colon), password: pair.slice(colon + 1), identityToken, origin };
}

function scopeOf(key: string): string {
  const scope = /^https?:\/\/([^/]*)/.exec(key)?.[1] ?? key.replace(/\/$/, '');
  return scope.replace(/^(index|registry-1)\.docker\.io/, 'docker.io');
}

async function askHelper(helper: string, server: string): Promise<RegistryLogin | undefined> {
  const origin = `docker-credential-${helper}`;
  const running = promisify(execFile)(origin, ['get'], { timeout: patienceSeconds() * 1000 });
  running.child.stdin?.on('error', () => undefined).end(server);
  try {
    const { Username: username = '', Secret: password = '' } = JSON.parse((await running).stdout);
    if (!password) return undefined;
    return { username, password, identityToken: username === '<token>' ? password : undefined, origin };
  } catch (error) {
    const { code, stdout = '', stderr = '' } = error as { code?: unknown; stdout?: string; stderr?: string };
    if (/credentials not found/i.test(stdout + stderr)) return undefined;
    const said =
      error instanceof SyntaxError ? 'its reply is not JSON' : (stderr || stdout).trim() || 'it gave no answer';
    throw new Failure(
      'invalid',
      `The credential helper ${origin} failed: ${code === 'ENOENT' ? 'it is not on PATH' : said}.`,
    );
  }
}
