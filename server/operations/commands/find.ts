import * as z from 'zod';
import { Failure, isFailure } from '@/lib/base/errors';
import { tableLines } from '@/lib/base/text/terminal';
import type { FindResult } from '@/lib/features/find/find';
import { parseFindQuery } from '@/lib/features/find/query';
import { catalogKey } from '@/lib/state/cluster-state';
import { find } from '@/server/features/find/find';
import { requireOperatorsReadable } from '@/server/features/operators/readable';
import { doubtAbout } from '@/server/session/namespaces';
import type { Session } from '@/server/session/session';
import { command } from '../command';
import { flag, operands } from '../fields';

export default command({
  example: 'olmscope find --image kube-rbac-proxy:v0.13 --cluster context:staging --cluster context:production',
  input: z.object({
    text: operands('[text...]', "part of a name, of a CRD's full name or of an image"),
    crd: flag('<name>', 'those that own this CRD, such as certificates.cert-manager.io'),
    image: flag('<text>', 'those that use an image with this text in it, and the version that no longer does'),
    can: flag('<verb:resource>', 'those that may do this, such as get:secrets or create:pods/exec'),
    cluster: flag('<cluster>', 'a snapshot, or context:NAME, to search; may be repeated', {
      schema: z.array(z.string()).default([]),
    }),
  }),
  reply: z.object({
    matches: z.array(
      z.object({
        namespace: z.string(),
        package: z.string().nullable(),
        why: z.string(),
        cluster: z.string().optional(),
        clearedBy: z.string().nullable().optional(),
      }),
    ),
  }),
  async run(caller, { cluster: clusters, ...options }) {
    const input = { ...options, text: options.text.join(' ') };
    const { namespace } = input;
    // A mistake in the question is reported before any cluster is contacted.
    parseFindQuery(input);
    const search = async (session: Session): Promise<FindResult> => {
      await requireOperatorsReadable(session, await session.state({ withCatalogs: true }), namespace);
      return find(session, input);
    };
    const { found, failures } =
      clusters.length > 0
        ? await searchEach(
            new Map([...new Set(clusters)].map((name) => [name, caller.cluster(name)])),
            namespace,
            search,
          )
        : { found: await search(await caller.session()), failures: [] };
    const isEmpty = found.matches.length + found.packages.length === 0;
    return {
      reply: found,
      text: () => formatFound(found),
      notes: input.json ? [] : [...(isEmpty ? ['Nothing that was searched matches.'] : []), ...found.notChecked],
      incomplete: failures.length > 0 ? failures.join(' ') : undefined,
    };
  },
});

/** A cluster that cannot be read hides no other's matches, and one may well lack the namespace. */
async function searchEach(
  sessions: Map<string, Promise<Session>>,
  namespace: string | undefined,
  search: (session: Session) => Promise<FindResult>,
): Promise<{ found: FindResult; failures: string[] }> {
  const searches = [...sessions].map(async ([cluster, opening]) => {
    try {
      const session = await opening;
      const doubt = namespace ? await doubtAbout(session, namespace) : undefined;
      return doubt?.kind === 'missing' ? { cluster } : { cluster, found: await search(session) };
    } catch (error) {
      if (!isFailure(error)) throw error;
      return { cluster, failure: `${cluster} was not searched. ${error.message}` };
    }
  });
  const results = await Promise.all(searches);
  if (results.every(({ found, failure }) => !found && !failure))
    throw new Failure('not-found', `No cluster shows a namespace named ${namespace}.`);
  return {
    found: {
      matches: results.flatMap(({ cluster, found }) => found?.matches.map((match) => ({ cluster, ...match })) ?? []),
      packages: results.flatMap(({ cluster, found }) => found?.packages.map((match) => ({ cluster, ...match })) ?? []),
      notChecked: results.flatMap(({ cluster, found }) => found?.notChecked.map((gap) => `${cluster}: ${gap}`) ?? []),
    },
    failures: results.flatMap(({ failure }) => failure ?? []),
  };
}

function formatFound({ matches, packages }: FindResult): string[] {
  const table = <Row>(rows: Row[], columns: Record<string, (row: Row) => string | undefined>): string[] => {
    const shown = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row) !== undefined));
    const cells = rows.map((row) => shown.map(([, cell]) => cell(row) ?? '-'));
    return rows.length > 0 ? tableLines([shown.map(([header]) => header), ...cells]) : [];
  };
  const installed = table(matches, {
    CLUSTER: (match) => match.cluster,
    NAMESPACE: (match) => match.namespace,
    INSTALLED: (match) => match.package ?? match.name,
    VERSION: (match) => match.outlook && match.version,
    'CLEARED BY': (match) => match.outlook && (match.clearedBy ?? '-'),
    WHY: ({ why, outlook, clearedBy, operands }) =>
      outlook && (!clearedBy || operands?.length) ? `${why} ${outlook}` : why,
  });
  const offered = table(packages, {
    CLUSTER: (match) => match.cluster,
    CATALOG: (match) => catalogKey(match.catalog),
    PACKAGE: (match) => match.package,
    WHY: (match) => match.why,
  });
  return [...installed, ...(installed.length && offered.length ? [''] : []), ...offered];
}
