import { describe, expect, it } from 'vitest';
import { proxyFromEnvironment } from './proxy';

const PROXY = 'http://proxy.example:3128';

describe('the proxy variables', () => {
  it.each([
    ['https://api.corp.example:6443', '', true],
    ['https://api.corp.example:6443', 'corp.example', false],
    ['https://api.corp.example:6443', 'other.example, .CORP.example', false],
    ['https://api.corp.example:6443', '*.corp.example', false],
    ['https://corp.example', '.corp.example', true],
    ['https://api.mycorp.example', 'corp.example', true],
    ['https://api.corp.example:6443', 'corp.example:443', true],
    ['https://api.corp.example', 'corp.example:443', false],
    ['https://api.corp.example', '*', false],
    ['https://192.0.2.7:6443', '192.0.2.0/24', false],
    ['https://192.0.2.7:6443', '198.51.100.0/24,2.7,192.0.2.0/99', true],
    ['https://192.0.2.7:6443', '192.0.2.7', false],
    ['https://[2001:db8::7]:6443', '2001:db8::/32', false],
    ['https://[2001:db8::7]:6443', '[2001:db8::7]:6443', false],
    ['https://127.0.0.1:6443', '', false],
    ['https://localhost:6443', '', false],
    ['https://127.8.9.1:5000', '', false],
    ['https://[::1]:5000', '', false],
    ['https://[::ffff:127.0.0.1]', '', false],
    ['https://192.0.2.7', '::/0', true],
    ['https://api.bücher.example', 'bücher.example', false],
  ])('for %s with NO_PROXY=%j: proxied is %s', (server, NO_PROXY, isProxied) => {
    expect(proxyFromEnvironment(server, { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(isProxied ? PROXY : undefined);
  });

  it('go by the scheme, in either case, and default to an HTTP proxy', () => {
    expect(proxyFromEnvironment('https://a.example', { https_proxy: 'proxy.example:3128' })).toBe(PROXY);
    expect(proxyFromEnvironment('https://a.example', { HTTP_PROXY: PROXY, ALL_PROXY: PROXY })).toBeUndefined();
    expect(proxyFromEnvironment('http://a.example', { HTTP_PROXY: PROXY })).toBe(PROXY);
  });
});
