import { readFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { headsOf } from '@/lib/catalog/channel-order';
import { findBundle, type Catalog } from '@/lib/catalog/model';
import { bundlePropertiesOf } from '@/server/sources/olm-model/plan-writing';
import { listen } from './processes';

/** For the methods that give one reply: which of its fields the request's fields, in order, select by. */
const LOOKUP_FIELDS = { GetPackage: [1], GetBundleForChannel: [2, 3], GetBundle: [2, 3, 1] };

/** Stands in for a catalog's gRPC server. It serves a `Catalog`, or the recorded replies in a folder, byte for byte. */
export async function startGrpcRegistry(contents: Catalog | string | (() => Promise<Catalog | string>)) {
  const sessions = new Set<{ destroy(): void }>();
  const server = createServer().on('session', (session) => sessions.add(session.on('error', () => {})));
  const registry = {
    port: await listen(server),
    /** While set, the connection is cut halfway through ListBundles. */
    dieInMidStream: false,
    /** `GetPackage` fails for these. */
    brokenPackages: [] as string[],
    /** The methods called so far. */
    calls: [] as string[],
    stop() {
      server.close();
      for (const session of sessions) session.destroy();
    },
  };

  server.on('stream', async (stream, headers) => {
    const method = path.basename(headers[':path']);
    registry.calls.push(method);
    const request = fieldsOf(
      (await buffer(stream.on('error', () => {}).iterator({ destroyOnReturn: false }))).subarray(5),
    );
    const source = typeof contents === 'function' ? await contents().catch(() => ({ packages: [] })) : contents;
    const all = typeof source === 'string' ? recordedReplies(source, method) : encodedReplies(source, method);
    const lookup = LOOKUP_FIELDS[method];
    const isBroken = method === 'GetPackage' && registry.brokenPackages.includes(request.get(1));
    const replies = lookup
      ? (isBroken ? [] : all)
          .filter((reply) => lookup.every((field, index) => fieldsOf(reply).get(field) === request.get(index + 1)))
          .slice(0, 1)
      : all;

    const bytes = Buffer.concat(replies.map(frame));
    if (stream.destroyed) return;
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': lookup && replies.length === 0 ? '2' : '0' }));
    if (!registry.dieInMidStream || method !== 'ListBundles') stream.end(bytes);
    else stream.write(bytes.subarray(0, bytes.length / 2), () => setTimeout(() => stream.session?.destroy(), 50));
  });
  return registry;
}

function recordedReplies(folder: string, method: string): Buffer[] {
  const bytes = readFileSync(path.join(folder, `${method === 'GetBundle' ? 'GetBundleForChannel' : method}.grpc`));
  const replies = [];
  for (let at = 0; at < bytes.length; at += 5 + replies.at(-1).length) {
    replies.push(bytes.subarray(at + 5, at + 5 + bytes.readUInt32BE(at + 1)));
  }
  return replies;
}

function encodedReplies({ packages }: Catalog, method: string): Buffer[] {
  const deprecation = (text?: string) => text && message({ 1: text });
  const headOf = (channel) => headsOf(channel)[0]?.name;
  if (method === 'ListPackages') return packages.map(({ name }) => message({ 1: name }));
  if (method === 'GetPackage') {
    return packages.map((pkg) => {
      const channels = pkg.channels.map((channel) =>
        message({ 1: channel.name, 2: headOf(channel), 3: deprecation(channel.deprecation) }),
      );
      return message({ 1: pkg.name, 2: channels, 3: pkg.defaultChannel, 4: deprecation(pkg.deprecation) });
    });
  }
  return packages.flatMap((pkg) =>
    pkg.channels.flatMap((channel) =>
      channel.entries
        .filter(({ name }) => method !== 'GetBundleForChannel' || name === headOf(channel))
        .map(({ name, replaces, skips, skipRange }) => {
          const bundle = findBundle(pkg, name);
          const properties = bundlePropertiesOf({ packageName: pkg.name, bundle });
          return message({
            ...{ 1: name, 2: pkg.name, 3: channel.name, 6: bundle.image, 9: bundle.version, 10: skipRange },
            7: bundle.provides.map(({ group, version, kind }) => message({ 1: group, 2: version, 3: kind })),
            12: properties.map(({ type, value }) => message({ 1: type, 2: JSON.stringify(value) })),
            ...{ 13: replaces, 14: skips, 15: deprecation(bundle.deprecation) },
          });
        }),
    ),
  );
}

// Every field of this API is length-delimited, so its wire format is written here, apart from the product's descriptor.

function message(fields: Record<number, string | Buffer | (string | Buffer)[] | undefined>): Buffer {
  const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      (Array.isArray(values) ? values : values ? [values] : [])
        .map((value) => Buffer.from(value))
        .flatMap((bytes) => [Buffer.from([(Number(number) << 3) | 2, ...varint(bytes.length)]), bytes]),
    ),
  );
}

/** The first three fields, which are names. */
function fieldsOf(bytes: Buffer): Map<number, string> {
  const fields = new Map();
  for (let at = 0; at < bytes.length && bytes[at] >> 3 <= 3 && bytes[at + 1] < 128; at += 2 + bytes[at + 1]) {
    fields.set(bytes[at] >> 3, bytes.toString('utf8', at + 2, at + 2 + bytes[at + 1]));
  }
  return fields;
}

function frame(reply: Buffer): Buffer {
  const header = Buffer.alloc(5);
  header.writeUInt32BE(reply.length, 1);
  return Buffer.concat([header, reply]);
}
