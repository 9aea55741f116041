import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { Failure } from '@/lib/base/errors';
import { proxyFromEnvironment } from '../proxy';
import type { Kubeconfig, KubeconfigEntry } from './load';

/** One API server and one identity, in the words of a kubeconfig. */
export interface KubeContext {
  context: string;
  namespace?: string;
  cluster: KubeconfigEntry & { server: string };
  user: KubeconfigEntry;
  /** Where the user is written, for a token that is refreshed. */
  userEntry?: { file: string; name: string };
  /** The cluster's `proxy-url`, or else the environment's. */
  proxy?: string;
}

/** What an exec plugin or an OIDC provider hands out. */
export interface IssuedCredential {
  token?: string;
  certificate?: { cert: string; key: string };
  expiresAt: number;
}

export function targetOfContext(config: Kubeconfig, name = config.currentContext): KubeContext {
  const fault = (text: string): Failure =>
    new Failure('invalid', `The kubeconfig (${config.files.join(', ')}) ${text}`);
  const choices = `Its contexts: ${[...config.contexts.keys()].join(', ') || 'none'}.`;
  if (!name) throw fault(`has no current context. Pass --context, or --sandbox to practise. ${choices}`);
  const context = config.contexts.get(name);
  if (!context) throw fault(`has no context "${name}". ${choices}`);
  const cluster = config.clusters.get(String(context.cluster));
  if (typeof cluster?.server !== 'string' || !/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw fault(`gives no http(s) server for cluster "${context.cluster}" of context "${name}".`);
  }
  const user = context.user ? config.users.get(String(context.user)) : {};
  if (!user) throw fault(`lacks user "${context.user}" of context "${name}".`);
  const namespace = context.namespace ? String(context.namespace) : undefined;
  const file = config.userFiles.get(String(context.user));
  return {
    context: name,
    namespace,
    cluster: { ...cluster, server: cluster.server.replace(/\/+$/, '') },
    user,
    userEntry: file ? { file, name: String(context.user) } : undefined,
    proxy: cluster['proxy-url'] ? String(cluster['proxy-url']) : proxyFromEnvironment(cluster.server),
  };
}

const serviceAccountFile = (name: string): string =>
  `${process.env.OLMSCOPE_SERVICE_ACCOUNT_DIR ?? '/var/run/secrets/kubernetes.io/serviceaccount'}/${name}`;

/** The API server's address and CA as a Pod sees them, with no credentials. */
export function podCluster(): KubeContext['cluster'] | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  const ca = serviceAccountFile('ca.crt');
  if (!host || !existsSync(ca)) return undefined;
  return { server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`, 'certificate-authority': ca };
}

/** The Pod's own service account, for commands that run as a Job. */
export function podTarget(): KubeContext | undefined {
  const cluster = podCluster();
  const tokenFile = serviceAccountFile('token');
  if (!cluster || !existsSync(tokenFile)) return undefined;
  const namespaceFile = serviceAccountFile('namespace');
  const namespace = existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : undefined;
  return { context: 'in-cluster', namespace, cluster, user: { tokenFile } };
}
