import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseDocuments } from '@/lib/base/documents/parse';
import { toYaml } from '@/lib/base/documents/yaml';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { approvalOf } from '@/lib/state/annotations';
import { isWaiting } from '@/lib/state/plan';
import { writeApproval } from '@/server/changes/write-approval';
import { shownOf } from '@/server/preflight/shown';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster } from '../cluster';
import { listen } from '../cluster/processes';
import { CLI, runCli, spawnCli } from '../support/app';
import { startFaultProxy } from '../support/fault-proxy';
import { CLIENT, startIdentityProvider } from '../support/identity-provider';

const CATALOG = { namespace: 'olm', name: 'curated-operators' };
const EXEC_VERSION = 'client.authentication.k8s.io/v1';

describe.skipIf(lacksCluster())('kubeconfigs', () => {
  let cluster;
  let provider;
  beforeAll(async () => {
    provider = await startIdentityProvider();
    cluster = await startCluster({ apiServerArgs: provider.apiServerArgs });
    await cluster.playScenes('databases');
    await cluster.kubectl([
      'create',
      'clusterrolebinding',
      'all',
      '--clusterrole=cluster-admin',
      '--user=certified',
      '--user=olive',
      '--group=pilots',
    ]);
  });
  afterAll(() => (provider?.stop(), cluster?.stop()));

  function write(name, content) {
    writeFileSync(path.join(cluster.folder, name), content);
    return path.join(cluster.folder, name);
  }

  /** Lists, watches, reviews and port-forwards, since each takes its own path to the server. */
  async function expectToWork(kubeconfig, user = 'admin') {
    const session = await openTestSession({ kubeconfig });
    expect(await session.cluster.whoAmI()).toBe(user);
    expect((await session.state()).subscriptions).toMatchObject({
      status: 'ready',
      items: [{ metadata: { name: 'tidepool-operator' } }],
    });
    expect(await session.catalog(CATALOG, { wait: true })).toMatchObject({ status: 'ready' });
  }

  it('work with client certificates', () => expectToWork(cluster.kubeconfig({ user: 'certified' }), 'certified'));

  it('work with a token file, by a relative path', () => {
    write('token', `${cluster.tokens.admin}\n`);
    return expectToWork(cluster.kubeconfig({ credentials: { tokenFile: 'token' } }));
  });

  /** A plugin that notes what it is told, runs `before`, and hands out the token in `$token`. */
  function plugin(settings = {}, before = `token=${cluster.tokens.admin}`) {
    const runs = write('runs', '');
    const credential = `{"apiVersion":"${EXEC_VERSION}","kind":"ExecCredential","status":{"token":"'$token'"}}`;
    chmodSync(
      write('plugin', `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> '${runs}'\n${before}\necho '${credential}'\n`),
      0o755,
    );
    const told = () =>
      readFileSync(runs, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    return {
      exec: { apiVersion: EXEC_VERSION, command: './plugin', interactiveMode: 'IfAvailable', ...settings },
      told,
    };
  }
  const PROMPT = 'printf "Password: " >&2; read token || exit 3';

  it('work with an exec plugin, which runs once and is told what kubectl tells it', async () => {
    const { exec, told } = plugin({ provideClusterInfo: true, interactiveMode: 'Never' });
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'test' } }];
    const kubeconfig = cluster.kubeconfig({
      credentials: { exec },
      cluster: { extensions, 'tls-server-name': 'kubernetes' },
    });
    await expectToWork(kubeconfig);
    await cluster.kubectl(['--kubeconfig', kubeconfig, 'get', '--raw', '/version']);
    const [byOlmscope, ...byKubectl] = told();
    expect(byOlmscope.spec.cluster).toMatchObject({ server: cluster.url, config: { audience: 'test' } });
    expect(byKubectl).toEqual([byOlmscope]);
  });

  it('do not run a plugin for a user who has a client certificate', async () => {
    const { exec, told } = plugin();
    const { certFile, keyFile } = cluster.clientCertificate;
    const credentials = { exec, 'client-certificate': certFile, 'client-key': keyFile };
    await expectToWork(cluster.kubeconfig({ credentials }), 'certified');
    expect(told()).toEqual([]);
  });

  it('let a plugin prompt on the terminal', async () => {
    const { exec, told } = plugin({ interactiveMode: 'Always' }, PROMPT);
    const command = [process.execPath, CLI, 'plans', '--kubeconfig', cluster.kubeconfig({ credentials: { exec } })];
    // `script` gives its command a terminal.
    const args =
      process.platform === 'darwin'
        ? ['-q', '/dev/null', ...command]
        : ['-qec', command.map((word) => `'${word}'`).join(' '), '/dev/null'];
    const terminal = spawn('script', args);
    onTestFinished(() => void terminal.kill());
    let screen = '';
    terminal.stdout.on('data', (text) => {
      if ((screen += text).endsWith('Password: ')) terminal.stdin.write(`${cluster.tokens.admin}\n`);
    });
    await once(terminal, 'close');
    expect(screen).toContain('1 plan waiting');
    expect(told().map(({ spec }) => spec)).toEqual([{ interactive: true }]);
  });

  it.each([
    [{ interactiveMode: 'Always' }, 'must prompt (interactiveMode: Always), and there is no terminal'],
    [{ interactiveMode: 'IfAvailable' }, 'failed with status 3. Password:'],
    [{ command: './absent', installHint: 'Ask the platform team.' }, 'absent was not found. Ask the platform team.'],
  ])('fail at once, with no terminal, for a plugin with %j', async (settings, message) => {
    const kubeconfig = cluster.kubeconfig({ credentials: { exec: plugin(settings, PROMPT).exec } });
    const result = await runCli(['plans', '--kubeconfig', kubeconfig]);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('refresh an expired OIDC token, and leave kubectl a refresh token that works', async () => {
    const expired = provider.idToken({ user: 'olive', seconds: -60 });
    const withTokens = (tokens) => {
      const client = { 'client-id': CLIENT.id, 'client-secret': CLIENT.secret };
      const config = {
        'idp-issuer-url': provider.issuer,
        'idp-certificate-authority': provider.caFile,
        ...client,
        ...tokens,
      };
      return cluster.kubeconfig({ credentials: { 'auth-provider': { name: 'oidc', config } } });
    };
    const savedIn = (file) => parseDocuments(readFileSync(file, 'utf8'), file)[0].users[0].user['auth-provider'].config;
    const spent = provider.refreshTokenFor('olive');
    const json = withTokens({ 'id-token': expired, 'refresh-token': spent });
    const yaml = write('oidc.yaml', `# Mine\n${toYaml(JSON.parse(readFileSync(json, 'utf8')))}`);
    await expectToWork(yaml, 'olive');
    expect(readFileSync(yaml, 'utf8')).toMatch(/^# Mine\n/);
    expect(savedIn(yaml)['id-token']).not.toBe(expired);

    const next = withTokens({ 'id-token': expired, 'refresh-token': savedIn(yaml)['refresh-token'] });
    expect(await cluster.kubectl(['--kubeconfig', next, 'auth', 'whoami'])).toContain('olive');
    expect((await runCli(['plans', '--kubeconfig', json])).stderr).toContain('(invalid_grant). Log in again.');
  });

  it('work with impersonation of a user and groups', () =>
    expectToWork(
      cluster.kubeconfig({
        credentials: { token: cluster.tokens.admin, as: 'amelia', 'as-groups': ['crew', 'pilots'] },
      }),
      'amelia',
    ));

  it('work with a path prefix', async () => {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    await expectToWork(proxy.kubeconfig());
  });

  function tunnel(socket, greeting) {
    const upstream = connect(cluster.port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => upstream.destroy()).write(greeting);
    socket.pipe(upstream).pipe(socket);
  }

  /** Each proxy notes where it is asked to connect, and connects to the API server. */
  const PROXIES = {
    http: (asked) =>
      createServer().on('connect', ({ url }, socket) => {
        asked.add(url);
        tunnel(socket, 'HTTP/1.1 200 OK\r\n\r\n');
      }),
    socks5: (asked) =>
      createTcpServer(async (socket) => {
        await once(socket, 'data');
        socket.write(Buffer.from([5, 0]));
        const [request] = await once(socket, 'data');
        const isName = request[3] === 3;
        asked.add(`${isName ? request.subarray(5, -2) : 'an address'}:${request.readUInt16BE(request.length - 2)}`);
        tunnel(socket, Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
      }),
  };

  it.each([
    ['http', 'proxy-url'],
    ['http', 'HTTPS_PROXY'],
    ['socks5', 'proxy-url'],
    ['socks5', 'HTTPS_PROXY'],
  ])('work through a proxy for %s in %s, which resolves the name', async (scheme, setting) => {
    const asked = new Set();
    const proxy = PROXIES[scheme](asked);
    onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
    const address = `${scheme}://127.0.0.1:${await listen(proxy)}`;
    // The variables never apply to the bare name localhost, and NO_PROXY does not apply to proxy-url.
    const host = `api.localhost:${cluster.port}`;
    vi.stubEnv('NO_PROXY', setting === 'proxy-url' ? '*' : 'other.localhost');
    vi.stubEnv('HTTPS_PROXY', setting === 'proxy-url' ? '' : address);
    const settings = { server: `https://${host}`, 'tls-server-name': 'kubernetes' };
    await expectToWork(
      cluster.kubeconfig({ cluster: { ...settings, ...(setting === 'proxy-url' && { [setting]: address }) } }),
    );
    expect([...asked]).toEqual([host]);
  });

  async function failureThrough(proxy, settings) {
    onTestFinished(() => void proxy.close());
    const kubeconfig = cluster.kubeconfig({ cluster: settings });
    const { code, stderr } = await runCli(['forecast', '--kubeconfig', kubeconfig]);
    expect(code).toBe(2);
    return stderr;
  }

  it.each(['http', 'socks5'])('hold a certificate to the server’s address behind a proxy for %s', async (scheme) => {
    const proxy = PROXIES[scheme](new Set());
    const settings = { server: 'https://127.0.0.9:1', 'proxy-url': `${scheme}://127.0.0.1:${await listen(proxy)}` };
    expect(await failureThrough(proxy, settings)).toContain("IP: 127.0.0.9 is not in the cert's list");
  });

  it.each([201, 403, 404])('never take a proxy’s own %i for the server’s answer', async (status) => {
    const proxy = createServer().on('connect', (_, socket) =>
      socket.end(`HTTP/1.1 ${status} So\r\nContent-Length: 2\r\n\r\n{}`),
    );
    const settings = { 'proxy-url': `http://127.0.0.1:${await listen(proxy)}` };
    expect(await failureThrough(proxy, settings)).toContain(`its proxy answered ${status}`);
  });

  it('check the server’s certificate, unless they say not to', async () => {
    const noAuthority = { 'certificate-authority': undefined, 'certificate-authority-data': undefined };
    const { stderr } = await runCli(['forecast', '--kubeconfig', cluster.kubeconfig({ cluster: noAuthority })]);
    expect(stderr).toMatch(/No answer from the API server.*certificate/);
    await expectToWork(cluster.kubeconfig({ cluster: { ...noAuthority, 'insecure-skip-tls-verify': true } }));
  });

  it('refuse an auth-provider that kubectl has dropped, and never go on without a name', async () => {
    const kubeconfig = cluster.kubeconfig({ credentials: { 'auth-provider': { name: 'gcp' } } });
    expect((await runCli(['forecast', '--kubeconfig', kubeconfig])).stderr).toContain('auth-provider gcp');
  });

  it('learn the user’s name on older releases, and approve without one', async () => {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    const session = await openTestSession({ kubeconfig: proxy.kubeconfig() });
    const serveOnly = (ending, reply) =>
      (proxy.intercept = ({ url: { pathname }, response }) =>
        pathname.endsWith(ending)
          ? response.end(JSON.stringify(reply))
          : /selfsubjectreviews/.test(pathname) && response.writeHead(404).end());
    serveOnly('/v1beta1/selfsubjectreviews', { status: { userInfo: { username: 'on-1.27' } } });
    expect(await session.cluster.whoAmI()).toBe('on-1.27');
    serveOnly('/user.openshift.io/v1/users/~', { metadata: { name: 'on-openshift' } });
    expect(await session.cluster.whoAmI()).toBe('on-openshift');
    serveOnly('/nothing', {});
    await expect(session.cluster.whoAmI()).rejects.toThrow('does not say who you are');

    await cluster.playScenes('billing');
    const [plan] = (await cluster.admin.list(RESOURCES.installPlans, { namespace: 'billing' })).items.filter(isWaiting);
    expect((await writeApproval(session, shownOf(plan))).outcome).toBe('approved');
    const approved = await cluster.admin.get(refOf(RESOURCES.installPlans, plan));
    expect([approved.spec.approved, approvalOf(approved).by]).toEqual([true, undefined]);
  });

  it('merge from KUBECONFIG as kubectl merges them: the first name wins, and a missing file is passed over', async () => {
    const first = write('first.yaml', toYaml({ users: [{ name: 'alice', user: { token: cluster.tokens.admin } }] }));
    const KUBECONFIG = [first, path.join(cluster.folder, 'absent'), cluster.kubeconfig({ user: 'alice' })].join(
      path.delimiter,
    );
    const { stdout } = await runCli(['plans', '--json', '--namespace', 'databases'], { env: { KUBECONFIG } });
    expect(JSON.parse(stdout).plans).toMatchObject([{ namespace: 'databases' }]);
  });

  it.each(['SIGINT', 'SIGKILL', 'a lost cluster'])('leave no part of a snapshot after %s', async (cause) => {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    const folder = path.join(cluster.folder, `snapshot after ${cause}`);
    const { child, exited } = spawnCli(['snapshot', '--kubeconfig', proxy.kubeconfig(), '-o', folder]);
    let isCut = false;
    proxy.intercept = ({ url, response }) => {
      isCut ||= url.pathname.endsWith('/configmaps');
      return isCut && (cause.startsWith('SIG') ? child.kill(cause) : response.destroy());
    };
    const { code, stderr } = await exited;
    expect([code === 0, existsSync(folder), /^\s+at /m.test(stderr)]).toEqual([false, false, false]);
    if (cause.startsWith('SIG')) return;
    expect(stderr).toContain('The cluster stopped answering.');
    expect((await runCli(['snapshot', '--kubeconfig', cluster.kubeconfig(), '-o', folder])).code).toBe(0);
    const session = await openTestSession({ snapshot: folder });
    expect(await session.catalog(CATALOG, { wait: true })).toMatchObject({ status: 'ready' });
  });

  it.each([
    ['clusters: [', /broken\.yaml/],
    ['clusters: 7', /is not a kubeconfig/],
    ['', /has no current context/],
    ['current-context: gone', /has no context "gone"/],
    ['current-context: a\ncontexts: [{name: a, context: {cluster: b}}]', /gives no http\(s\) server/],
  ])('are an error when broken, never a switch to the sandbox: %j', async (content, message) => {
    const { code, stderr } = await runCli(['--port', '0'], { env: { KUBECONFIG: write('broken.yaml', content) } });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
  });
});
