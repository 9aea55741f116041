import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { Failure, messageOf } from '@/lib/base/errors';
import { formatImageReference, parseImageReference, type ImageReference } from '@/lib/catalog/image-reference';
import { readText } from '@/server/sources/read-text';
import { configHome } from './credentials';

const LOCATION = z
  .string()
  .default('')
  .transform((location) => location.replace(/\/+$/, ''));
const ENDPOINT = z.object({ location: LOCATION, insecure: z.boolean().default(false) });

const REGISTRY = ENDPOINT.extend({
  prefix: LOCATION,
  blocked: z.boolean().default(false),
  'mirror-by-digest-only': z.boolean().default(false),
  mirror: z
    .array(ENDPOINT.extend({ 'pull-from-mirror': z.enum(['', 'all', 'digest-only', 'tag-only']).default('all') }))
    .default([]),
}).transform((registry) => ({ ...registry, prefix: registry.prefix || registry.location }));

const FILE = z.object({ registry: z.array(REGISTRY).default([]) });

type RegistryEntry = z.infer<typeof REGISTRY>;

export interface PullSource {
  image: ImageReference;
  /** It may speak plain HTTP, and its certificate is not checked. */
  isInsecure: boolean;
  isBlocked: boolean;
}

/** Where this machine's registries.conf says to look for an image, in order. It follows `PullSourcesFromReference`. */
export async function pullSourcesOf(image: ImageReference): Promise<PullSource[]> {
  const registries = await readRegistries();
  const reference = formatImageReference(image);
  const registry = entryFor(reference, registries);
  if (!registry) return [{ image, isInsecure: false, isBlocked: false }];
  const unwanted = image.digest ? 'tag-only' : 'digest-only';
  const mirrors = registry.mirror.filter(
    (mirror) => (registry['mirror-by-digest-only'] ? 'digest-only' : mirror['pull-from-mirror']) !== unwanted,
  );
  return [...mirrors, registry].map(({ location, insecure }) => {
    const rewritten = location ? location + reference.slice(matchedLength(reference, registry.prefix)) : reference;
    const isBlocked = entryFor(rewritten, registries)?.blocked ?? false;
    return { image: parseImageReference(rewritten), isInsecure: insecure, isBlocked };
  });
}

function entryFor(reference: string, registries: RegistryEntry[]): RegistryEntry | undefined {
  return registries
    .filter(({ prefix }) => matchedLength(reference, prefix) > 0)
    .sort((a, b) => b.prefix.length - a.prefix.length)[0];
}

/** A prefix ends where a part of the reference does, and `*.DOMAIN` stands for a host. */
function matchedLength(reference: string, prefix: string): number {
  if (!prefix.startsWith('*.'))
    return reference.startsWith(prefix) && /^([:/@]|$)/.test(reference.slice(prefix.length)) ? prefix.length : 0;
  const host = /^[^:/]*/.exec(reference)![0];
  return host.endsWith(prefix.slice(1)) ? host.length : 0;
}

/** A later file's entry takes the place of an earlier one with the same prefix. */
async function readRegistries(): Promise<RegistryEntry[]> {
  const byPrefix = new Map<string, RegistryEntry>();
  for (const file of configFiles()) {
    const text = await readText(file);
    try {
      for (const registry of FILE.parse(parse(text)).registry) byPrefix.set(registry.prefix, registry);
    } catch (error) {
      // Without its mirrors, a request would go to a registry that this machine is set up to avoid.
      const fault = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new Failure('invalid', `${file} is not a valid registries.conf. ${fault}`);
    }
  }
  return [...byPrefix.values()];
}

/** A user's own file takes the place of the system's, and of the system's drop-ins. */
function configFiles(): string[] {
  const exists = (file: string): boolean => existsSync(/* turbopackIgnore: true */ file);
  const [own, system] = [path.join(configHome(), 'containers/registries.conf'), '/etc/containers/registries.conf'];
  const named = process.env.CONTAINERS_REGISTRIES_CONF;
  const mains = !named && exists(own) ? [own] : [system, own];
  const dropIns = mains
    .map((file) => `${file}.d`)
    .filter(exists)
    .flatMap((folder) =>
      readdirSync(/* turbopackIgnore: true */ folder)
        .filter((name) => name.endsWith('.conf'))
        .sort()
        .map((name) => path.join(folder, name)),
    );
  return [...(named ? [named] : mains.slice(0, 1).filter(exists)), ...dropIns];
}
