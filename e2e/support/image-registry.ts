import { execFile, execFileSync } from 'node:child_process';
import { createHash, sign, X509Certificate } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { lacks } from '@/server/testing/shared';
import { findProgram } from '../../scripts/tools.js';
import { freePorts, listen, startDaemon, until } from '../cluster/processes';

export const LOGIN = { username: 'releaser', password: 'opensesame' };
export const REFRESH_TOKEN = 'refresh-me';
const CATALOG_LABELS = { 'operators.operatorframework.io.index.configs.v1': '/configs' };
const PASSWORD_BCRYPT = '$2a$04$abcdefghijklmnopqrstuuFuhxWRTXIsURoluSTZ1N4tYaWGn9oOi';
const OCI = 'application/vnd.oci.image';

export const lacksRegistry = () =>
  lacks(findProgram('docker-registry') && findProgram('skopeo'), 'Install docker-registry and skopeo.');

/** A layer's tar, from `{ path: text }`. In place of a text, an object is the entry's tar header. */
export function tarOf(entries): Promise<Buffer> {
  const archive = pack();
  for (const [name, value] of Object.entries(entries)) {
    if (typeof value === 'string' || Buffer.isBuffer(value)) archive.entry({ name }, value);
    else archive.entry({ name, ...value });
  }
  archive.finalize();
  return buffer(archive);
}

/** Debian's docker-registry on loopback. `auth` is `basic` or `token`; with `tls` its certificate is its own CA. */
export async function startImageRegistry({ auth = undefined, tls = false, redirectTo = undefined } = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-registry-'));
  const file = (name, contents = undefined) => {
    if (contents !== undefined) writeFileSync(path.join(folder, name), contents);
    return path.join(folder, name);
  };
  const [certFile, keyFile] = [file('ca.crt'), file('ca.key')];
  if (tls || auth === 'token') {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=registry';
    const rest = ['-addext', 'subjectAltName=IP:127.0.0.1', '-out', certFile, '-keyout', keyFile];
    execFileSync('openssl', [...request.split(' '), ...rest], { stdio: 'pipe' });
  }
  const tokens = auth === 'token' ? await startTokenServer(certFile, keyFile) : undefined;
  const [port] = await freePorts(1);
  const host = `127.0.0.1:${port}`;
  const storage = file('storage');
  const config = {
    version: '0.1',
    log: { level: 'error' },
    storage: { filesystem: { rootdirectory: storage } },
    http: { addr: host, secret: 'test', ...(tls && { tls: { certificate: certFile, key: keyFile } }) },
    ...(auth === 'basic' && {
      auth: { htpasswd: { realm: 'test', path: file('htpasswd', `${LOGIN.username}:${PASSWORD_BCRYPT}\n`) } },
    }),
    ...(tokens && {
      auth: { token: { realm: tokens.url, service: 'test', issuer: 'test', rootcertbundle: certFile } },
    }),
    ...(redirectTo && { middleware: { storage: [{ name: 'redirect', options: { baseurl: redirectTo } }] } }),
  };
  const args = ['serve', file('config.json', JSON.stringify(config))];
  // It reads every REGISTRY_* variable as a setting, so a client's REGISTRY_AUTH_FILE would add a second kind of auth.
  const daemon = startDaemon(findProgram('docker-registry'), args, {});
  await until('the registry', () => (daemon.checkAlive(), accepts(port)));

  return {
    host,
    storage,
    certFile,
    /** Where the registry keeps a blob or a manifest. */
    blobFile: (digest) =>
      path.join(storage, 'docker/registry/v2/blobs/sha256', digest.slice(7, 9), digest.slice(7), 'data'),

    /**
     * Pushes `{ layers, labels }` with skopeo, or a list of them, each with its `architecture`, as an index. A layer is
     * what `tarOf` takes or gives.
     */
    async push(name, contents, { format = 'oci' } = {}) {
      const layout = mkdtempSync(path.join(folder, 'layout-'));
      const layers = await writeLayout(layout, contents);
      const flags = ['--all', '--format', format, '--dest-tls-verify=false', '--digestfile', `${layout}/digest`];
      if (auth) flags.push('--dest-creds', `${LOGIN.username}:${LOGIN.password}`);
      const command = ['--insecure-policy', 'copy', '-q', ...flags, `oci:${layout}`, `docker://${host}/${name}`];
      await promisify(execFile)(findProgram('skopeo'), command, { env: { HOME: folder, XDG_RUNTIME_DIR: folder } });
      const digest = readFileSync(`${layout}/digest`, 'utf8');
      return { image: `${host}/${name}`, digest, pinned: `${host}/${name.split(':')[0]}@${digest}`, layers };
    },

    async stop() {
      tokens?.server.close().closeAllConnections();
      await daemon.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

const accepts = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => (socket.destroy(), resolve(true)));
    socket.on('error', () => resolve(false));
  });

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** An OCI image layout. Resolves with its layers' digests. */
async function writeLayout(folder, contents) {
  mkdirSync(path.join(folder, 'blobs/sha256'), { recursive: true });
  const blob = (type, value) => {
    const bytes = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
    writeFileSync(path.join(folder, 'blobs', digestOf(bytes).replace(':', '/')), bytes);
    return { mediaType: `${OCI}.${type}`, digest: digestOf(bytes), size: bytes.length };
  };
  const listing = (type, fields) => blob(type, { schemaVersion: 2, mediaType: `${OCI}.${type}`, ...fields });
  const digests = [];
  const image = async ({ layers: given, labels = CATALOG_LABELS, architecture = 'amd64', os = 'linux' }) => {
    const tars = await Promise.all(given.map((layer) => (Buffer.isBuffer(layer) ? layer : tarOf(layer))));
    const layers = tars.map((tar) => blob('layer.v1.tar+gzip', gzipSync(tar)));
    digests.push(...layers.map(({ digest }) => digest));
    const rootfs = { type: 'layers', diff_ids: tars.map(digestOf) };
    const config = blob('config.v1+json', { architecture, os, config: { Labels: labels }, rootfs });
    return { ...listing('manifest.v1+json', { config, layers }), platform: { architecture, os } };
  };
  const top = Array.isArray(contents)
    ? listing('index.v1+json', { manifests: await Promise.all(contents.map(image)) })
    : await image(contents);
  writeFileSync(path.join(folder, 'oci-layout'), JSON.stringify({ imageLayoutVersion: '1.0.0' }));
  writeFileSync(path.join(folder, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests: [top] }));
  return digests;
}

/** Grants what `LOGIN` or `REFRESH_TOKEN` asks for, and lets anyone pull from `public/`. */
async function startTokenServer(certFile, keyFile) {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const x5c = [new X509Certificate(readFileSync(certFile)).raw.toString('base64')];
  const server = createServer(async (request, response) => {
    const query = new URLSearchParams(request.method === 'POST' ? await text(request) : request.url.split('?')[1]);
    const { authorization } = request.headers;
    const isKnown =
      authorization === `Basic ${btoa(`${LOGIN.username}:${LOGIN.password}`)}` ||
      query.get('refresh_token') === REFRESH_TOKEN;
    if (authorization && !isKnown) return void response.writeHead(401).end();
    const access = query
      .getAll('scope')
      .map((scope) => scope.split(':'))
      .filter(([, name]) => isKnown || name.startsWith('public/'))
      .map(([type, name, actions]) => ({ type, name, actions: actions.split(',') }));
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: 'test', aud: query.get('service') ?? 'test', nbf: now - 60, exp: now + 3600, access };
    const signed = `${encode({ typ: 'JWT', alg: 'ES256', x5c })}.${encode(claims)}`;
    const signature = sign('sha256', Buffer.from(signed), { key: readFileSync(keyFile), dsaEncoding: 'ieee-p1363' });
    const field = request.method === 'POST' ? 'access_token' : 'token';
    response.end(JSON.stringify({ [field]: `${signed}.${signature.toString('base64url')}` }));
  });
  return { server, url: `http://127.0.0.1:${await listen(server)}/token` };
}
