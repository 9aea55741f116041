import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { BlockList, isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import { domainToASCII } from 'node:url';

type Environment = Record<string, string | undefined>;

/**
 * The proxy for any request of olmscope's. These are Go's rules, as in kubectl and opm, which Node's libraries lack:
 * NO_PROXY may hold address ranges, a domain covers its subdomains, and loopback is never proxied.
 */
export function proxyFromEnvironment(address: string, env: Environment = process.env): string | undefined {
  const url = new URL(address);
  const read = (name: string): string => (env[name] || env[name.toLowerCase()] || '').trim();
  const proxy = read(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const host = withoutBrackets(url.hostname);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const exceptions = ['127.0.0.0/8', '::1', ...read('NO_PROXY').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exceptions.some((entry) => isExcepted(entry.trim(), host, port))) {
    return undefined;
  }
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** The part of a request's options that says how it reaches the server. */
export type Route = RequestOptions & { agent: Agent };

/** `serverName` is what the server's certificate must name. */
export async function throughProxy(proxy: string, serverName: string, keepAlive = false): Promise<Route> {
  // As in Go, a SOCKS5 proxy resolves the server's name.
  const agent = proxy.startsWith('socks')
    ? new (await import('socks-proxy-agent')).SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), { keepAlive })
    : new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive });
  // For a server that is named by its address, both agents would check the proxy's name instead.
  return {
    agent,
    checkServerIdentity: (_, certificate) => checkServerIdentity(withoutBrackets(serverName), certificate),
  };
}

const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

function isExcepted(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) return isInRange(host, network, Number(bits));
  const [, name = entry, onlyPort = port] = (!isIP(entry) && /^\[?(.+?)\]?:(\d+)$/.exec(entry)) || [];
  if (!name || onlyPort !== port) return false;
  if (isIP(name)) return isInRange(host, name, isIP(name) === 4 ? 32 : 128);
  const domain = domainToASCII(name.replace(/^\*\./, '.'));
  if (!domain) return false;
  return !isIP(host) && (domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`));
}

function isInRange(host: string, network: string, bits: number): boolean {
  const family = isIP(network) === 4 ? 'ipv4' : 'ipv6';
  if (!isIP(host) || !isIP(network) || bits > (family === 'ipv4' ? 32 : 128)) return false;
  // An IPv4 range also holds its addresses written as IPv6, such as ::ffff:127.0.0.1.
  if (family === 'ipv6' && isIP(host) === 4) return false;
  const range = new BlockList();
  range.addSubnet(network, bits, family);
  return range.check(host, isIP(host) === 4 ? 'ipv4' : 'ipv6');
}
