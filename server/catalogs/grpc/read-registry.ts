import { Client, credentials, type ClientReadableStream } from '@grpc/grpc-js';
import pLimit from 'p-limit';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { compareText } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';
import { patienceSeconds } from '@/server/sources/cluster';
import { BundleListing } from './bundle-listing';
import { REGISTRY_SERVICE, type BundleMessage, type PackageMessage } from './protocol';

export interface ReadOptions {
  onProgress?: (entriesRead: number) => void;
  signal?: AbortSignal;
}

const MAX_ENTRIES = 500_000;
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
const CONCURRENT_CALLS = 16;

/** Reads a whole catalog from `HOST:PORT`. A stream that breaks off fails the read: half a graph would predict wrongly. */
export async function readRegistryAt(address: string, options: ReadOptions = {}): Promise<Catalog> {
  const client = new Client(`dns:///${address}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    'grpc.enable_http_proxy': 0,
    'grpc.service_config_disable_resolution': 1,
    'grpc.use_local_subchannel_pool': 1,
  });
  try {
    const builder = await listBundles(client, options);
    const { details, unreadPackages } = await getPackages(client, builder.packageNames);
    return { ...builder.build(details), ...(unreadPackages.length > 0 && { unreadPackages }) };
  } catch (error) {
    throw isFailure(error)
      ? error
      : new Failure('unavailable', `The catalog's gRPC server failed: ${messageOf(error)}`);
  } finally {
    client.close();
  }
}

async function listBundles(client: Client, { onProgress, signal }: ReadOptions): Promise<BundleListing> {
  const { path, requestSerialize, responseDeserialize } = REGISTRY_SERVICE.ListBundles!;
  const call = client.makeServerStreamRequest(path, requestSerialize, responseDeserialize, {});
  const silence = setTimeout(
    () => call.destroy(new Error(`silent for ${patienceSeconds()} s`)),
    patienceSeconds() * 1000,
  );
  const builder = new BundleListing();
  let count = 0;
  try {
    for await (const message of call as ClientReadableStream<BundleMessage>) {
      signal?.throwIfAborted();
      if (++count > MAX_ENTRIES)
        throw new Failure('too-large', `The catalog is over the limit of ${MAX_ENTRIES} entries.`);
      silence.refresh();
      builder.add(message);
      onProgress?.(count);
    }
    return builder;
  } finally {
    clearTimeout(silence);
    call.on('error', () => undefined).cancel();
  }
}

interface PackageReplies extends Required<Pick<Catalog, 'unreadPackages'>> {
  details: Map<string, PackageMessage>;
}

/** As in OLM, a package whose `GetPackage` fails is left out. A server that has stopped answering fails the whole read. */
async function getPackages(client: Client, names: string[]): Promise<PackageReplies> {
  const { path, requestSerialize, responseDeserialize } = REGISTRY_SERVICE.GetPackage!;
  const getPackage = (name: string): Promise<PackageMessage> =>
    new Promise((resolve, reject) => {
      const options = { deadline: Date.now() + patienceSeconds() * 1000 };
      client.makeUnaryRequest(path, requestSerialize, responseDeserialize, { name }, options, (error, reply) =>
        error ? reject(error) : resolve(reply as PackageMessage),
      );
    });
  const details = new Map<string, PackageMessage>();
  const unreadPackages: PackageReplies['unreadPackages'] = [];
  let served: string | undefined;
  await pLimit(CONCURRENT_CALLS).map(names, async (name) => {
    try {
      details.set(name, await getPackage(name));
      served = name;
    } catch (error) {
      if (served !== undefined) await getPackage(served);
      else if (unreadPackages.length + 1 >= Math.min(names.length, 2 * CONCURRENT_CALLS)) throw error;
      unreadPackages.push({ name, reason: `Its GetPackage call failed (${messageOf(error)}).` });
    }
  });
  return { details, unreadPackages: unreadPackages.sort((a, b) => compareText(a.name, b.name)) };
}
