import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { countOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import { checkImageSet, describeMirror, type SourceCatalog } from '@/lib/features/mirror/check';
import { parseImageSet } from '@/lib/features/mirror/image-set';
import { follows, namespaceInputs, type NamespaceInput } from '@/lib/state/catalog-swap';
import { catalogKey } from '@/lib/state/cluster-state';
import { imageOfCatalog } from '@/server/features/mirror/plan';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE, type CatalogFlag } from '@/server/session/supplied-catalogs';
import { nameOfInput, readText } from '@/server/sources/read-text';
import { command } from '../command';
import { fileOperand } from '../fields';

export default command({
  about: "apply an ImageSetConfiguration's filter as oc-mirror does, and check the result; exits 1 on errors",
  example: 'olmscope mirror check imageset.yaml --catalog ./catalog --context production',
  input: z.object({ file: fileOperand('<file>', 'the ImageSetConfiguration, or - for standard input') }),
  reply: z.object({
    findings: z.array(z.object({ rule: z.string(), severity: z.string(), package: z.string().nullable(), channel: z.string().nullable(), message: z.string() })),
  }),
  namesCatalogs: true,
  async run(caller, { file, namespace }) {
    const flags = caller.namedCatalogs().filter(({ id }) => id.namespace !== CLUSTER_CATALOG_NAMESPACE);
  if (flags.length === 0)
    throw new Failure('invalid', 'Name the whole catalog that the image set filters, with --catalog.');
  if (file === '-' && flags.some(({ location }) => location === '-'))
    throw new Failure('invalid', 'Standard input can be read only once.');
    const imageSet = parseImageSet(await readText(file), file === '-' ? 'Standard input' : nameOfInput(file));
    const { sources, namespaces } = await gather(await caller.session({ catalogsSuffice: true }), flags, namespace);
    const { findings, mirrors } = checkImageSet({ imageSet, sources, namespaces, lint: lintCatalog });
  const followers = namespaces
    ?.flatMap(({ input }) => input.subscriptions)
    .filter((each) => mirrors.some(({ source }) => follows(each, source)));
  const count = (wanted: string): string =>
    countOf(findings.filter(({ severity }) => severity === wanted).length, wanted);
  const scope = followers
    ? `${countOf(followers.length, 'Subscription')} checked`
    : 'No cluster was given, so no installed version was checked';
    return {
      reply: { findings },
      text: () =>
        findings.map(
          ({ severity, rule, package: name, channel, message }) =>
            `${[severity, rule, name, channel && `(${channel})`].filter(Boolean).join(' ')}: ${message}`,
        ),
      notes: [...mirrors.map((mirror) => describeMirror(mirror)), `${count('error')}, ${count('warning')}. ${scope}.`],
      fails: findings.some(({ severity }) => severity === 'error'),
    };
  },
});

async function gather(
  session: Session,
  flags: CatalogFlag[],
  namespace: string | undefined,
): Promise<{ sources: SourceCatalog[]; namespaces?: NamespaceInput[] }> {
  const state = await session.state({ withCatalogs: true });
  const sources: SourceCatalog[] = [];
  for (const { id, location } of flags) {
    const read = await session.catalog(id, { wait: true });
    if (read.status !== 'ready') throw new Failure('unavailable', `${location} cannot be read.`);
    const key = id.namespace === FILES_NAMESPACE ? undefined : catalogKey(id);
    const aliases = [
      location.startsWith('docker://') && location.slice('docker://'.length),
      key && imageOfCatalog(state, key),
      key ?? id.name,
    ];
    sources.push({ key, contents: read.catalog, aliases: aliases.filter((alias) => typeof alias === 'string') });
  }
  if (session.info.kind === 'catalogs') return { sources };
  requireKnown(state, ['subscriptions', 'csvs'], namespace);
  return { sources, namespaces: namespaceInputs(state, namespace).namespaces };
}
