import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { basicTemplate, bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { chain } from '@/lib/catalog/testing/packages';
import { requireSecure } from '@/server/catalogs/images/transport';
import { readCatalogAt } from '@/server/catalogs/read-catalog';
import { listen } from '../cluster/processes';
import { runCli, runJson } from '../support/app';
import { catalogText, writeScratch } from '../support/files';
import { writeFolder } from '../support/folders';
import { lacksRegistry, LOGIN, REFRESH_TOKEN, startImageRegistry, tarOf } from '../support/image-registry';

const configs = (...names) =>
  Object.fromEntries(
    names.map((name) => [`configs/${name}/catalog.json`, catalogText(chain('1.0.0', '1.1.0'), { name })]),
  );
const KETTLE = { layers: [configs('kettle')] };
const AUTH = btoa(`${LOGIN.username}:${LOGIN.password}`);

const read = (image, settings = {}) => readCatalogAt(`docker://${image}`, settings);
const packagesIn = async (image) => (await read(image)).catalog.packages.map(({ name }) => name);

let home;
const cached = () => readdirSync(path.join(home, 'cache/images'));
const saveInHome = (file, contents) =>
  writeScratch(
    path.basename(file),
    typeof contents === 'string' ? contents : JSON.stringify(contents),
    path.join(home, path.dirname(file)),
  );

beforeEach(() => {
  home = writeFolder({ '.keep': '' }, 'home');
  const unset = [
    'REGISTRY_AUTH_FILE',
    'DOCKER_CONFIG',
    'XDG_CONFIG_HOME',
    'SSL_CERT_FILE',
    'SSL_CERT_DIR',
    'CONTAINERS_REGISTRIES_CONF',
  ];
  const proxies = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  for (const name of [...unset, ...proxies]) vi.stubEnv(name, '');
  vi.stubEnv('HOME', home);
  vi.stubEnv('XDG_RUNTIME_DIR', path.join(home, 'run'));
  vi.stubEnv('OLMSCOPE_CACHE_DIR', path.join(home, 'cache'));
});
afterEach(() => vi.unstubAllEnvs());

function registryFor(options = {}) {
  const registry = {} as Awaited<ReturnType<typeof startImageRegistry>>;
  beforeAll(async () => void Object.assign(registry, await startImageRegistry(options)));
  afterAll(() => registry.stop?.());
  return registry;
}

async function serve(server) {
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${await listen(server)}`;
}

describe.skipIf(lacksRegistry())('an image', () => {
  const registry = registryFor();

  it.each(['oci', 'v2s2'])('in the format %s is read by its tag and by its digest', async (format) => {
    const { image, pinned } = await registry.push(`team/${format}:latest`, KETTLE, { format });
    expect(await packagesIn(pinned)).toEqual(['kettle']);
    expect(await packagesIn(image.replace(':latest', ''))).toEqual(['kettle']);
    expect(cached()).toHaveLength(1);
  });

  it.each(['oci', 'v2s2'])('with several platforms in the format %s is read for linux/amd64', async (format) => {
    const platforms = ['arm64', 'amd64', 's390x'].map((architecture) => ({
      architecture,
      layers: [configs(architecture)],
    }));
    expect(await packagesIn((await registry.push(`many:${format}`, platforms, { format })).image)).toEqual(['amd64']);
  });

  it('is read from the folder that its label names, and from no other', async () => {
    const layer = { 'srv/fbc/a.json': catalogText(chain('1.0.0')), 'usr/bin/opm': 'ELF', ...configs('stove') };
    const labels = { 'operators.operatorframework.io.index.configs.v1': '/srv/fbc/' };
    const { catalog, problems } = await read((await registry.push('labelled:1', { layers: [layer], labels })).image);
    expect([catalog.packages.map(({ name }) => name), problems]).toEqual([['kettle'], []]);
  });

  it('loses what a later layer whites out or replaces', async () => {
    const layers = [
      {
        ...configs('file', 'folder', 'kept', 'replaced'),
        'configs/opaque/old.json': configs('old')['configs/old/catalog.json'],
      },
      {
        'configs/file/.wh.catalog.json': '',
        './configs/.wh.folder': '',
        'configs/opaque/new.json': catalogText(chain('1.0.0'), { name: 'new' }),
        'configs/opaque/.wh..wh..opq': '',
        'configs/replaced/catalog.json': catalogText(chain('1.0.0'), { name: 'replacement' }),
      },
    ];
    expect(await packagesIn((await registry.push('layers:1', { layers })).image)).toEqual([
      'kept',
      'new',
      'replacement',
    ]);
    const emptied = [...layers, { '.wh.configs': '' }, configs('last')];
    expect(await packagesIn((await registry.push('layers:2', { layers: emptied })).image)).toEqual(['last']);
  });

  it('is downloaded once, with progress, and again when its tag moves or the cache is damaged', async () => {
    const progress = [];
    const readAloud = async (image) =>
      (await read(image, { report: (line) => progress.push(line) })).catalog.packages[0].name;
    const first = await registry.push('moving:1', { layers: [configs('first')] });
    expect(await readAloud(first.image)).toBe('first');
    expect(progress[0]).toMatch(/^Pulling 127\.0\.0\.1:\d+\/moving:1: 0\.0 of 0\.0 MiB$/);
    progress.length = 0;
    expect([await readAloud(first.image), progress]).toEqual(['first', []]);
    truncateSync(path.join(home, 'cache/images', cached()[0], 'pack'), 10);
    expect(await readAloud(first.image)).toBe('first');
    await registry.push('moving:1', { layers: [configs('second')] });
    expect(await readAloud(first.image)).toBe('second');
    writeFileSync(registry.blobFile(first.digest), 'gone');
    expect(await readAloud(first.pinned)).toBe('first');
  });

  it.each(['pack', 'index.json'])('is pulled again when one byte of its %s in the cache has changed', async (name) => {
    const { pinned } = await registry.push('rotting:1', KETTLE);
    const whole = JSON.stringify(await read(pinned));
    const file = path.join(home, 'cache/images', cached()[0], name);
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, text.replace('kettle', 'kittle'));
    expect(JSON.stringify(await read(pinned))).toBe(whole);
    expect(readFileSync(file, 'utf8')).toBe(text);
  });

  it('is pulled from the mirrors of registries.conf, in order, and never from a registry that it blocks', async () => {
    const { digest } = await registry.push('mirrored/catalog:1', { layers: [configs('mirrored')] });
    await registry.push('source/catalog:1', { layers: [configs('source')] });
    const image = `${registry.host}/source/catalog:1`;
    const conf = (lines) =>
      `[[registry]]\nlocation = "${registry.host}/source"\n${lines}\n` +
      ['empty', 'mirrored'].map((name) => `[[registry.mirror]]\nlocation = "${registry.host}/${name}"\n`).join('');
    saveInHome('.config/containers/registries.conf', conf(''));
    expect(await packagesIn(image)).toEqual(['mirrored']);
    saveInHome('.config/containers/registries.conf.d/a.conf', conf('mirror-by-digest-only = true'));
    expect(await packagesIn(image)).toEqual(['source']);
    saveInHome('.config/containers/registries.conf.d/b.conf', conf('mirror-by-digest-only = true\nblocked = true'));
    await expect(read(image)).rejects.toThrow(`registries.conf blocks ${registry.host}/source/catalog.`);
    rmSync(path.join(home, 'cache'), { recursive: true });
    expect(await packagesIn(image.replace(/:1$/, `@${digest}`))).toEqual(['mirrored']);
    const broken = saveInHome('.config/containers/registries.conf', '[[registry]');
    await expect(read(image)).rejects.toThrow(`${broken} is not a valid registries.conf`);
  });

  it('whose layer or manifest does not match its digest is refused, and not cached', async () => {
    const { image, pinned, digest, layers } = await registry.push('altered:1', { layers: [configs('altered')] });
    const layer = readFileSync(registry.blobFile(layers[0]));
    // Byte 4 is in gzip's timestamp, so the layer still unpacks.
    writeFileSync(registry.blobFile(layers[0]), Buffer.from(layer).fill(1, 4, 5));
    await expect(read(image)).rejects.toThrow(`What the registry sent for ${layers[0]} does not match that digest.`);
    writeFileSync(registry.blobFile(layers[0]), Buffer.from(layer).fill(255, 10, 40));
    await expect(read(image)).rejects.toThrow('does not match that digest');
    writeFileSync(registry.blobFile(layers[0]), gzipSync(gunzipSync(layer), { level: 0 }));
    await expect(read(image)).rejects.toThrow('is longer than its manifest says');
    writeFileSync(registry.blobFile(digest), `${readFileSync(registry.blobFile(digest))} `);
    await expect(read(pinned)).rejects.toThrow(`What the registry sent for ${digest} does not match that digest.`);
    expect(cached()).toEqual([]);
  });

  it('may have no path that leads out of it, and its links reach only its own files', async () => {
    const escaping = await registry.push('paths:1', {
      layers: [{ ...configs('kettle'), 'configs/../../escaped.json': '{}' }],
    });
    await expect(read(escaping.image)).rejects.toThrow('configs/../../escaped.json, which leads out of the image');

    const outside = writeScratch('outside.json', catalogText(chain('1.0.0'), { name: 'outside' }));
    const layer = {
      'configs/.indexignore': 'store/',
      'configs/store/a.json': catalogText(chain('1.0.0')),
      'configs/a.json': { type: 'symlink', linkname: 'store/a.json' },
      'configs/b.json': { type: 'symlink', linkname: outside },
      'configs/c.json': { type: 'link', linkname: outside },
      'configs/door': { type: 'symlink', linkname: path.dirname(outside) },
      'configs/door/planted.json': '',
    };
    const { catalog, problems } = await read((await registry.push('paths:2', { layers: [layer] })).image);
    expect(catalog.packages.map(({ name }) => name)).toEqual(['kettle']);
    expect(problems[0]).toMatch(/\/configs\/b\.json:1: .*links to no file of the catalog/);
    expect(existsSync(path.join(path.dirname(outside), 'planted.json'))).toBe(false);
  });

  it('with a file over the limit is refused from its header', async () => {
    const header = (await tarOf({ 'configs/huge.json': '' })).subarray(0, 512);
    header.write((2 ** 32).toString(8).padStart(11, '0'), 124);
    header.fill(' ', 148, 156).write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    );
    const { image } = await registry.push('huge:1', { layers: [header] });
    await expect(read(image)).rejects.toMatchObject({
      kind: 'too-large',
      message: expect.stringContaining('/configs/huge.json'),
    });
  });

  it('whose layer ends in the middle of a file is refused', async () => {
    const { image } = await registry.push('cut:1', { layers: [(await tarOf(configs('kettle'))).subarray(0, 600)] });
    await expect(read(image)).rejects.toThrow(/Its layer sha256:\w+ cannot be read/);
  });

  it.each([
    [
      'sqlite',
      { 'operators.operatorframework.io.index.database.v1': '/database/index.db' },
      /old SQLite index.*opm migrate/,
    ],
    ['other', {}, /neither a catalog image nor a bundle image/],
  ])('of the kind %s says what it is', async (name, labels, message) => {
    const { image } = await registry.push(`${name}:1`, {
      labels,
      layers: [{ 'database/index.db': 'SQLite format 3' }],
    });
    await expect(read(image)).rejects.toThrow(message);
  });

  it('that is absent, or is no reference, says so', async () => {
    await expect(read(`${registry.host}/absent:1`)).rejects.toMatchObject({ kind: 'not-found' });
    await expect(read(`${registry.host}/Upper:1`)).rejects.toThrow('is not an image reference');
  });

  it('of a bundle is a catalog of one, and gives a template its bundle only with --pull', async () => {
    const push = (version, options) =>
      registry.push(`kettle-bundle:v${version}`, { labels: {}, layers: [bundleFolder('', version, options)] });
    const pushed = { '1.0.0': await push('1.0.0', {}), '1.1.0': await push('1.1.0', { app: 'renamed' }) };
    expect((await read(pushed['1.0.0'].image)).catalog.packages[0].bundles).toMatchObject([
      { name: 'kettle.v1.0.0', image: pushed['1.0.0'].image },
    ]);

    const text = basicTemplate(Object.keys(pushed), { imageOf: (version) => pushed[version].pinned });
    const template = path.join(writeFolder({ 'basic.yaml': text }), 'basic.yaml');
    const refused = await runCli(['graph', template]);
    expect(refused).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${pushed['1.1.0'].pinned} was not found`),
    });
    expect(await runJson(['lint', template, '--pull'])).toMatchObject({
      code: 0,
      findings: [{ rule: 'immutable-selector', bundle: 'kettle.v1.1.0' }],
    });
    const elsewhere = await runCli(['graph', template, '--pull-from', `${registry.host}/kettle`]);
    expect(elsewhere).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not in a registry that --pull-from lists'),
    });
  });
});

describe.skipIf(lacksRegistry()).each(['basic', 'token'])('a registry with %s authentication', (auth) => {
  const registry = registryFor({ auth });
  let image;
  beforeAll(async () => ({ image } = await registry.push('team/catalog:1', KETTLE)) && undefined);

  function installHelper(script) {
    chmodSync(saveInHome('bin/docker-credential-vault', `#!/bin/sh\nread server\n${script}\n`), 0o755);
    vi.stubEnv('PATH', `${path.join(home, 'bin')}${path.delimiter}${process.env.PATH}`);
  }

  it('says how to sign in, or whose credentials it refused', async () => {
    await expect(read(image)).rejects.toThrow(`Sign in with podman login or docker login ${registry.host}.`);
    const file = saveInHome('.docker/config.json', { auths: { [registry.host]: { auth: btoa('releaser:mistyped') } } });
    const { kind, message } = await read(image).catch((error) => error);
    expect([kind, message.includes(file), message.includes('mistyped')]).toEqual(['forbidden', true, false]);
  });

  it.each(['.docker/config.json', '.config/containers/auth.json', 'run/containers/auth.json'])(
    'is entered by %s',
    async (file) => {
      saveInHome(file, { auths: { [`https://${registry.host}/v1/`]: { auth: AUTH } } });
      expect(await packagesIn(image)).toEqual(['kettle']);
    },
  );

  it('is entered by the most specific entry of REGISTRY_AUTH_FILE', async () => {
    const wrong = { auth: btoa('some:one') };
    const auths = {
      [registry.host]: wrong,
      [`${registry.host}/team`]: { auth: AUTH },
      [`${registry.host}/team/cat`]: wrong,
    };
    vi.stubEnv('REGISTRY_AUTH_FILE', saveInHome('pull-secret.json', { auths }));
    expect(await packagesIn(image)).toEqual(['kettle']);
  });

  it.each(['credHelpers', 'credsStore'])('is entered by the helper of %s', async (field) => {
    saveInHome('.docker/config.json', { [field]: field === 'credsStore' ? 'vault' : { [registry.host]: 'vault' } });
    await expect(read(image)).rejects.toThrow('docker-credential-vault failed: it is not on PATH');
    const reply = JSON.stringify({ Username: LOGIN.username, Secret: LOGIN.password });
    installHelper(`[ "$1 $server" = "get ${registry.host}" ] && echo '${reply}'`);
    expect(await packagesIn(image)).toEqual(['kettle']);
  });

  if (auth !== 'token') return;

  it('is entered by an identity token', async () => {
    saveInHome('.docker/config.json', { auths: { [registry.host]: { identitytoken: REFRESH_TOKEN } } });
    expect(await packagesIn(image)).toEqual(['kettle']);
  });

  it('gives a public image to anyone, even where the helper is broken', async () => {
    saveInHome('.docker/config.json', { credsStore: 'vault' });
    installHelper('echo locked >&2; exit 1');
    expect(await packagesIn((await registry.push('public/catalog:1', KETTLE)).image)).toEqual(['kettle']);
    await expect(read(image)).rejects.toThrow('docker-credential-vault failed: locked');
  });
});

describe.skipIf(lacksRegistry())('a registry with a private CA', () => {
  const registry = registryFor({ tls: true });
  let image;
  beforeAll(async () => ({ image } = await registry.push('catalog:1', KETTLE)) && undefined);

  it('is trusted once its CA is where the message says', async () => {
    const where = `.config/containers/certs.d/${registry.host}/ca.crt`;
    await expect(read(image)).rejects.toThrow(`unknown CA. Save that CA as ${path.join(home, where)}.`);
    saveInHome(where, readFileSync(registry.certFile, 'utf8'));
    expect(await packagesIn(image)).toEqual(['kettle']);
  });

  it.each(['SSL_CERT_FILE', 'SSL_CERT_DIR'])('is trusted by the system’s store, at %s', async (variable) => {
    const file = saveInHome('certs/own.pem', readFileSync(registry.certFile, 'utf8'));
    // A process of its own, since this one would resume a TLS session that it has trusted before.
    const lint = (env) => runCli(['lint', `docker://${image}`], { env });
    expect((await lint({})).stderr).toContain('unknown CA');
    const place = variable === 'SSL_CERT_FILE' ? file : `/absent:${path.dirname(file)}`;
    expect(await lint({ [variable]: place })).toMatchObject({ code: 0 });
  });

  it('is reached through HTTPS_PROXY, which loopback never is', async () => {
    // The proxy resolves this name, and the registry's certificate is not for it.
    const named = registry.host.replace('127.0.0.1', 'registry.localhost');
    saveInHome('.config/containers/registries.conf', `[[registry]]\nlocation = "${named}"\ninsecure = true`);
    vi.stubEnv('SSL_CERT_FILE', registry.certFile);
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url, headers }, socket) => {
      tunnels.push(`${url} ${headers['proxy-authorization']}`);
      const upstream = connect(Number(registry.host.split(':')[1]), '127.0.0.1', () => {
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.pipe(upstream).pipe(socket);
      });
      for (const end of [socket, upstream]) end.on('error', () => end.destroy());
    });
    vi.stubEnv('HTTPS_PROXY', `http://me:secret@${await serve(proxy)}`);
    expect(await packagesIn(`${named}/catalog:1`)).toEqual(['kettle']);
    expect(new Set(tunnels.splice(0))).toEqual(new Set([`${named} Basic ${btoa('me:secret')}`]));
    expect([await packagesIn(image), tunnels]).toEqual([['kettle'], []]);
  });
});

describe.skipIf(lacksRegistry())('a registry that redirects to its storage', () => {
  it('sends no credentials there, even when the storage asks for them', async () => {
    let asks = false;
    const seen = [];
    const store = createServer(({ url, headers }, response) => {
      seen.push(headers.authorization);
      if (asks) return void response.writeHead(401, { 'www-authenticate': 'Basic realm="store"' }).end();
      response.end(readFileSync(path.join(registry.storage, url)));
    });
    const registry = await startImageRegistry({ auth: 'basic', redirectTo: `http://${await serve(store)}` });
    onTestFinished(() => registry.stop());
    const { image } = await registry.push('catalog:1', KETTLE);
    saveInHome('.docker/config.json', { auths: { [registry.host]: { auth: AUTH } } });
    seen.length = 0;
    asks = true;
    await expect(read(image)).rejects.toThrow('answered 401');
    asks = false;
    expect(await packagesIn(image)).toEqual(['kettle']);
    expect(seen).toEqual([undefined, undefined, undefined]);
  });
});

describe('a server that misbehaves', () => {
  const digest = `sha256:${'0'.repeat(64)}`;
  const answering = async (respond) =>
    `${await serve(createServer((_request, response) => respond(response)))}/catalog:1`;

  it.each([
    ['a page', (response) => response.end('<html>'), 'may not be an image registry'],
    ['a manifest of 5 MiB', (response) => response.end(' '.repeat(5 * 2 ** 20)), 'over the limit of 4 MiB'],
    ['redirects in a circle', (response) => response.writeHead(307, { location: '/v2/' }).end(), 'redirects more than'],
    [
      'a path for a digest',
      (response) => response.end(JSON.stringify({ manifests: [{ digest: '../x', size: 1 }] })),
      'no valid digest',
    ],
    [
      'other bytes than it says',
      (response) => response.writeHead(200, { 'docker-content-digest': digest }).end('{}'),
      'does not match',
    ],
    ['nothing', () => undefined, 'was silent'],
  ])('and sends %s is named', async (what, respond, message) => {
    if (what === 'nothing') vi.stubEnv('OLMSCOPE_PATIENCE_SECONDS', '0.3');
    await expect(read(await answering(respond))).rejects.toThrow(message);
  });

  /** Serves one image. `meddle` may answer a request for its layer, which is labelled gzip, by returning true. */
  async function serving(layer, meddle = () => undefined) {
    const config = Buffer.from('{}');
    const describe = (bytes) => ({
      size: bytes.length,
      digest: `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
    });
    const layers = [{ mediaType: 'application/vnd.oci.image.layer.v1.tar+gzip', ...describe(layer) }];
    const server = createServer((request, response) => {
      if (request.url.includes('/manifests/')) response.end(JSON.stringify({ config: describe(config), layers }));
      else if (!request.url.endsWith(layers[0].digest)) response.end(config);
      else if (!meddle(request, response)) response.end(layer);
    });
    return `${await serve(server)}/catalog:1`;
  }

  it('and labels a plain tar as gzip is read, and one that so labels zstd is told why not', async () => {
    expect(await packagesIn(await serving(await tarOf(configs('kettle'))))).toEqual(['kettle']);
    await expect(read(await serving(Buffer.from('28b52ffd0000', 'hex')))).rejects.toThrow('compressed with zstd');
  });

  it('and answers 429 is asked again when it says, five times in all', async () => {
    const tar = await tarOf(configs('kettle'));
    const limited = (times) => (_, response) => times-- > 0 && response.writeHead(429, { 'retry-after': '0' }).end();
    await expect(read(await serving(tar, limited(5)))).rejects.toMatchObject({ kind: 'rate-limited' });
    expect(await packagesIn(await serving(tar, limited(4)))).toEqual(['kettle']);
  });

  it('and breaks off a download is asked for the rest, or else is named with how far it got', async () => {
    const layer = gzipSync(await tarOf(configs('kettle')));
    const breaking =
      (resumes) =>
      ({ headers: { range } }, response) => {
        if (range && resumes) return response.writeHead(206).end(layer.subarray(parseInt(range.slice(6))));
        response.writeHead(200, { 'content-length': layer.length }).write(layer.subarray(0, 3));
        return setTimeout(() => response.destroy(), 50);
      };
    await expect(read(await serving(layer, breaking(false)))).rejects.toThrow(
      new RegExp(
        `its layer sha256:\\w+ broke off after \\d of ${layer.length} bytes: the registry closed the connection`,
      ),
    );
    expect(await packagesIn(await serving(layer, breaking(true)))).toEqual(['kettle']);
  });

  it('cannot lead from HTTPS to plain HTTP', () => {
    const follow = (to) => () => requireSecure(new URL(to), new URL('https://registry.example'));
    expect(follow('https://storage.example')).not.toThrow();
    for (const to of ['http://storage.example', 'http://127.0.0.1', 'file:///x'])
      expect(follow(to)).toThrow('is not HTTPS');
  });
});
