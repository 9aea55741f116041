import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { LRUCache } from 'lru-cache';
import { configHome, dockerHome } from './credentials';

/** Where Go, and so Podman and opm, look for the system's trust store. Only the first file that exists counts. */
const SYSTEM_FILES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----/g;

/** Some hundred certificates take a while to load, and a catalog's bundles are pulled by the thousand. */
const contexts = new LRUCache<string, tls.SecureContext>({ max: 20, ttl: 60_000 });

export function caFileFor(host: string): string {
  return path.join(configHome(), 'containers/certs.d', host, 'ca.crt');
}

/** A registry's `certs.d` folder holds its CAs as `*.crt`, and a client certificate as `NAME.cert` and `NAME.key`. */
export function secureContextFor(host: string): tls.SecureContext {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const own = [path.join(configHome(), 'containers'), dockerHome(), '/etc/containers', '/etc/docker'].flatMap((root) =>
    filesIn(path.join(root, 'certs.d', host)),
  );
  const key = JSON.stringify([own, SSL_CERT_FILE, SSL_CERT_DIR]);
  const known = contexts.get(key);
  if (known) return known;
  const store = [
    SSL_CERT_FILE || SYSTEM_FILES.find((file) => existsSync(/* turbopackIgnore: true */ file)),
    ...(SSL_CERT_DIR ? SSL_CERT_DIR.split(':') : SYSTEM_FOLDERS).flatMap(filesIn),
    NODE_EXTRA_CA_CERTS,
  ];
  // Setting `ca` drops those that Node would have used.
  const texts = [
    ...tls.rootCertificates,
    ...store.map(textIfReadable),
    ...own.filter((file) => file.endsWith('.crt')).map((file) => readFileSync(file, 'latin1')),
  ];
  const distinct = new Map(
    [...texts.join('\n').matchAll(CERTIFICATE)].map(([pem, body]) => [body!.replace(/\s/g, ''), pem]),
  );
  const cert = own.find((file) => file.endsWith('.cert'));
  const context = tls.createSecureContext({
    ca: [...distinct.values()],
    ...(cert && { cert: readFileSync(cert), key: readFileSync(cert.replace(/cert$/, 'key')) }),
  });
  contexts.set(key, context);
  return context;
}

function filesIn(folder: string): string[] {
  if (!existsSync(/* turbopackIgnore: true */ folder)) return [];
  return readdirSync(/* turbopackIgnore: true */ folder).map((name) => path.join(folder, name));
}

/** A trust store may hold folders, dead links and files that are root's alone. */
function textIfReadable(file: string | undefined): string {
  try {
    return file && statSync(file).isFile() ? readFileSync(file, 'latin1') : '';
  } catch {
    return '';
  }
}
