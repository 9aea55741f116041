import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import { catalogIdOf, catalogOfManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { clusterCatalogsIn } from '@/lib/state/extensions';
import {
  conclude,
  type Caller,
  type CatalogNeeds,
  type Command,
  type CommonInput,
  type ReadCatalogs,
  type SessionNeeds,
} from '@/server/operations/command';
import { describeFailedReads, trackSession, type TrackedSession } from '@/server/operations/failed-reads';
import { requireCatalog } from '@/server/operations/require-catalog';
import { requireNamespace } from '@/server/session/namespaces';
import { getRuntime, type JsonAnswer } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE, type CatalogFlag } from '@/server/session/supplied-catalogs';

export async function answerCommand(
  command: Command,
  given: CommonInput & { catalog?: string[] },
  session: Session,
  request: Request,
): Promise<JsonAnswer> {
  const input = { ...given, json: true };
  const caller = new RemoteCaller(session, request, input.namespace);
  if (command.namesCatalogs) await caller.nameCatalogs(input.catalog ?? []);
  const answered = await command.run(caller, input).finally(() => command.writes && session.replies.clear());
  // A change is judged on facts that it reads for itself, and its outcome says what it could not see.
  const { status, json } = conclude(answered, input, command.writes ? undefined : await caller.failedReads());
  return { json: JSON.stringify(json), exitStatus: status };
}

/** A program over HTTP. Its names only pick among the server's clusters and catalogs: none is a path or an address. */
class RemoteCaller implements Caller {
  readonly isLocal = false;
  readonly namesCluster: boolean;
  private readonly own: Session;
  private readonly opened: TrackedSession[] = [];
  private named: CatalogFlag[] = [];

  constructor(
    session: Session,
    private readonly request: Request,
    private readonly namespace: string | undefined,
  ) {
    this.namesCluster = session.info.kind !== 'catalogs';
    this.own = this.track(session);
  }

  /** What stands for `--catalog`. */
  async nameCatalogs(names: string[]): Promise<void> {
    const ids = await Promise.all(names.map((name) => this.catalogNamed(name)));
    this.named = ids.map((id) => ({ id, location: `cluster:${catalogKey(id)}` }));
  }

  namedCatalogs(): CatalogFlag[] {
    return this.named;
  }

  async session({ catalogsSuffice = false, needsNamespace = true }: SessionNeeds = {}): Promise<Session> {
    if (!this.namesCluster && !catalogsSuffice)
      throw new Failure('invalid', 'This needs a cluster, and the server was started with catalogs alone.');
    if (this.namespace && needsNamespace && this.namesCluster) await requireNamespace(this.own, this.namespace);
    return this.own;
  }

  async cluster(name: string): Promise<Session> {
    const authorization = this.request.headers.get('authorization') ?? undefined;
    const context = name.replace(/^context:/, '');
    const { contexts, fleet = [] } = getRuntime();
    if (![...contexts, ...fleet].includes(context)) {
      const known = listOf([...new Set([...contexts, ...fleet])], 20);
      throw new Failure('not-found', `The server has no such cluster. It has ${known || 'only its own'}.`);
    }
    return this.track(await getRuntime().sessionFor({ context, authorization }));
  }

  async catalogs(names: string[], { cluster = false }: CatalogNeeds = {}): Promise<ReadCatalogs> {
    const ids = await Promise.all(names.map((name) => this.catalogNamed(name)));
    return {
      catalogs: await Promise.all(ids.map((id) => requireCatalog(this.own, id))),
      keys: ids.map((id) => (id.namespace === FILES_NAMESPACE ? undefined : catalogKey(id))),
      bundles: this.own.bundles,
      session: cluster ? await this.session({ catalogsSuffice: true }) : undefined,
    };
  }

  /** The reply is all that a program gets. */
  readonly say = (): void => undefined;
  readonly print = this.say;

  stopSignal(): AbortSignal {
    return this.request.signal;
  }

  async failedReads(): Promise<string | undefined> {
    const sentences = this.opened.map(({ session, failedReads }) => describeFailedReads(session, failedReads()));
    return (await Promise.all(sentences)).find(Boolean);
  }

  private track(session: Session): Session {
    this.opened.push(trackSession(session));
    return this.opened.at(-1)!.session;
  }

  private async catalogNamed(name: string): Promise<CatalogId> {
    const state = await this.own.state();
    // Someone who may not list CatalogSources still learns of catalogs from their packages.
    const ids = [
      ...state.catalogSources.items.map(catalogIdOf),
      ...state.packageManifests.items.map(catalogOfManifest),
      ...clusterCatalogsIn(state).items.map(({ metadata }) => clusterCatalogId(metadata.name)),
    ];
    const nameOf = (id: CatalogId): string =>
      [FILES_NAMESPACE, CLUSTER_CATALOG_NAMESPACE].includes(id.namespace) ? id.name : catalogKey(id);
    const wanted = name.replace(/^cluster:/, '');
    const found = ids.find((id) => nameOf(id) === wanted || catalogKey(id) === wanted);
    if (found) return found;
    const known = listOf([...new Set(ids.map(nameOf))], 20);
    throw new Failure('not-found', `The server has no catalog ${name}. It has ${known || 'none that you can see'}.`);
  }
}
