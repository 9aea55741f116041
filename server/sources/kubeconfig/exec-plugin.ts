import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { takeTerminal } from '../take-terminal';
import type { IssuedCredential, KubeContext } from './target';

/** Long enough to sign in through a browser. A plugin that has the terminal may take as long as its user does. */
const UNATTENDED_SECONDS = 120;
const CLUSTER_FIELDS = ['server', 'tls-server-name', 'insecure-skip-tls-verify', 'proxy-url', 'disable-compression'];

const SETTINGS = z.object({
  apiVersion: z.string().nullish(),
  command: z.string().min(1),
  args: z.array(z.coerce.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string() })).nullish(),
  interactiveMode: z.enum(['Never', 'IfAvailable', 'Always']).nullish(),
  provideClusterInfo: z.boolean().nullish(),
  installHint: z.string().nullish(),
});

const REPLY = z.object({
  status: z
    .object({
      token: z.string().nullish(),
      clientCertificateData: z.string().nullish(),
      clientKeyData: z.string().nullish(),
      expirationTimestamp: z.string().nullish(),
    })
    .refine(({ token, clientCertificateData, clientKeyData }) => token || (clientCertificateData && clientKeyData)),
});

/** Runs a user's `exec` plugin as kubectl does. The client's own runner gives it no terminal, and hides its prompts. */
export async function runExecPlugin(target: KubeContext, hasTerminal = process.stdin.isTTY): Promise<IssuedCredential> {
  const parsed = SETTINGS.safeParse(target.user.exec);
  if (!parsed.success) throw new Error(`its exec settings are not valid.\n${z.prettifyError(parsed.error)}`);
  const settings = parsed.data;
  if (settings.interactiveMode === 'Always' && !hasTerminal) {
    throw new Error(`${settings.command} must prompt (interactiveMode: Always), and there is no terminal to do it in.`);
  }
  const interactive = Boolean(hasTerminal) && settings.interactiveMode !== 'Never';
  const run = (): Promise<string> => outputOf(settings, target, interactive);
  const output = await (interactive ? takeTerminal(run) : run());
  try {
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = REPLY.parse(JSON.parse(output)).status;
    return {
      token: token || undefined,
      certificate:
        clientCertificateData && clientKeyData ? { cert: clientCertificateData, key: clientKeyData } : undefined,
      expiresAt: Date.parse(expirationTimestamp ?? '') || Infinity,
    };
  } catch {
    // What it printed may hold a secret, so it is not quoted.
    throw new Error(`${settings.command} did not print an ExecCredential with a token or a client certificate.`);
  }
}

async function outputOf(
  settings: z.infer<typeof SETTINGS>,
  target: KubeContext,
  interactive: boolean,
): Promise<string> {
  const { apiVersion, command, args, provideClusterInfo, installHint } = settings;
  const spec = { interactive, cluster: provideClusterInfo ? clusterInfo(target) : undefined };
  const env = {
    ...process.env,
    ...Object.fromEntries((settings.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec }),
  };
  // A line of progress may stand where the plugin will prompt.
  if (interactive && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  const child = spawn(command, args ?? [], {
    env,
    stdio: interactive ? ['inherit', 'pipe', 'inherit'] : ['ignore', 'pipe', 'pipe'],
    signal: interactive ? undefined : AbortSignal.timeout(UNATTENDED_SECONDS * 1000),
  });
  let complaint = '';
  // With no terminal a plugin may still ask its user to open an address, so what it says is passed on.
  child.stderr?.on('data', (chunk: Buffer) => {
    complaint = (complaint + chunk.toString()).slice(-2000);
    process.stderr.write(chunk);
  });
  const [output, [code]] = await Promise.all([text(child.stdout!), once(child, 'close')]).catch((error) => {
    if (error.name === 'AbortError')
      throw new Error(`${command} did not finish in ${UNATTENDED_SECONDS} s. ${complaint}`);
    throw error.code === 'ENOENT' ? new Error(`${command} was not found. ${installHint ?? ''}`) : error;
  });
  if (code !== 0) throw new Error(`${command} failed${code ? ` with status ${code}` : ''}. ${complaint}`);
  return output;
}

/** The Cluster of client.authentication.k8s.io: it holds the authority's certificate, and never a path to it. */
function clusterInfo({ cluster }: KubeContext): object {
  const file = cluster['certificate-authority'];
  const extensions: { name?: string; extension?: unknown }[] = Array.isArray(cluster.extensions)
    ? cluster.extensions
    : [];
  return {
    ...Object.fromEntries(CLUSTER_FIELDS.map((field) => [field, cluster[field]])),
    'certificate-authority-data':
      cluster['certificate-authority-data'] || (file ? readFileSync(String(file), 'base64') : undefined),
    config: extensions.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}
