import { Failure } from '@/lib/base/errors';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { harmless } from '@/lib/base/text/terminal';
import type { Catalog } from '@/lib/catalog/model';
import { catalogKey } from '@/lib/state/cluster-state';
import type { ReadSettings } from '@/server/catalogs/read-catalog';
import type { Caller, CatalogNeeds, ReadCatalogs, SessionNeeds } from '@/server/operations/command';
import { describeFailedReads, trackFailedReads, type FailedRead } from '@/server/operations/failed-reads';
import { requireCatalog } from '@/server/operations/require-catalog';
import type { CachedSession } from '@/server/session/cached-session';
import { sourceOfCluster } from '@/server/session/named-clusters';
import type { SourceOptions } from '@/server/session/open-source';
import type { Session } from '@/server/session/session';
import { parseCatalogFlags, parseClusterCatalogFlags, type CatalogFlag } from '@/server/session/supplied-catalogs';
import { printLines, printMessage } from './output';
import { startProgress, stopProgress } from './progress';

const NO_CLUSTER = 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.';

/** Ctrl-C and Ctrl-D answer with nothing. */
async function askInTerminal(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  stopProgress();
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  return Promise.race([lines.question(`${harmless(question)} `).catch(() => ''), closed]).finally(() => lines.close());
}

/** A person or a script at the command line. It loads a source's code only when a command asks for that source. */
export class Terminal implements Caller {
  readonly isLocal = true;
  readonly say = printMessage;
  readonly print = printLines;
  readonly ask = process.stdin.isTTY && process.stderr.isTTY ? askInTerminal : undefined;
  private readonly opened: { session: CachedSession; failedReads: () => FailedRead[] }[] = [];
  // The cache's own timers are no reason to keep running, but a command that waits for a change is.
  private readonly keepRunning = setInterval(() => undefined, 2 ** 30);

  constructor(private readonly flags: SourceOptions) {
    startProgress(() => this.opened.at(-1)?.session.activity ?? 'Reading files and catalogs');
  }

  get namesCluster(): boolean {
    const { kubeconfig, context, snapshot, sandbox } = this.flags;
    return Boolean(kubeconfig || context || snapshot || sandbox);
  }

  namedCatalogs(): CatalogFlag[] {
    const { catalog = [], clusterCatalog = [] } = this.flags;
    return [...parseCatalogFlags(catalog), ...parseClusterCatalogFlags(clusterCatalog)];
  }

  session(needs: SessionNeeds = {}): Promise<Session> {
    // Where the input is files, neither --namespace nor --cluster-catalog may reach for a cluster by itself.
    const narrows = needs.needsNamespace === false && !this.namesCluster;
    return this.open(narrows ? { ...this.flags, namespace: undefined, withoutCluster: true } : this.flags, needs);
  }

  cluster(name: string, { isBare = false } = {}): Promise<Session> {
    if (!isBare && (this.flags.snapshot || this.flags.context))
      throw new Failure('invalid', 'Name each cluster as an argument: a snapshot, or context:NAME.');
    return this.open(sourceOfCluster(name, isBare ? {} : this.flags), { needsNamespace: false });
  }

  async catalogs(locations: string[], needs: CatalogNeeds = {}): Promise<ReadCatalogs> {
    const { catalogNotes, catalogSourceAt, refuseSecondStandardInput } = await import('@/server/catalogs/locations');
    const { passedOver, readCatalogAt } = await import('@/server/catalogs/read-catalog');
    const all = [...locations, ...(this.flags.with ?? [])];
    refuseSecondStandardInput(all);
    const settings: ReadSettings = { describe: false, release: this.flags.openshiftRelease, report: printMessage };
    const needsCluster = needs.cluster || all.some(catalogSourceAt);
    const session = needsCluster ? await this.session({ catalogsSuffice: true }) : undefined;
    const bundles = session?.bundles ?? (await this.bundleFinder(settings));
    const catalogs: Catalog[] = [];
    for (const [index, location] of locations.entries()) {
      const id = catalogSourceAt(location);
      const toLint = Boolean(needs.lint) && index === 0;
      // A template that is compared with its published catalog finds its bundles there.
      const others = [...bundles.others, ...catalogs];
      const { catalog, problems } = id
        ? { catalog: await requireCatalog(session!, id), problems: [] }
        : await readCatalogAt(location, { ...settings, others, pull: bundles.pullIfAllowed, toLint });
      [...(toLint ? [] : passedOver(problems)), ...catalogNotes(catalog)].forEach(printMessage);
      catalogs.push(catalog);
    }
    return { catalogs, keys: locations.map((location) => this.keyOf(location)), bundles, session };
  }

  stopSignal(): AbortSignal {
    // A command that runs until it is stopped has no progress to show.
    stopProgress();
    const stop = new AbortController();
    // As a container's first process it gets no default handlers.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
    return stop.signal;
  }

  /** Says so, if a cluster could not answer a read. */
  async failedReads(): Promise<string | undefined> {
    const sentences = this.opened.map(({ session, failedReads }) => describeFailedReads(session, failedReads()));
    return (await Promise.all(sentences)).find(Boolean);
  }

  close(): void {
    stopProgress();
    clearInterval(this.keepRunning);
    for (const { session } of this.opened) session.close();
  }

  /** A gate must never pass on invented or missing data. */
  private async open(flags: SourceOptions, needs: SessionNeeds): Promise<Session> {
    const { catalogsSuffice = false, needsNamespace = true, follows = false, packages } = needs;
    const [{ openSource }, { CachedSession }, { requireNamespace }, { catalogNotes }] = await Promise.all([
      import('@/server/session/open-source'),
      import('@/server/session/cached-session'),
      import('@/server/session/namespaces'),
      import('@/server/catalogs/locations'),
    ]);
    const source = await openSource(flags, printMessage);
    if (!source)
      throw new Failure('invalid', catalogsSuffice ? `${NO_CLUSTER} Or name catalogs with --catalog.` : NO_CLUSTER);
    const { cluster, failedReads } = trackFailedReads(source.cluster);
    const session = new CachedSession(follows ? source : { ...source, cluster }, { isBrief: !follows, packages });
    this.opened.push({ session, failedReads });
    const { kind } = source.info;
    if (kind === 'catalogs' && !catalogsSuffice) throw new Failure('invalid', NO_CLUSTER);
    if (kind === 'sandbox') printMessage('This is the sandbox: the cluster is simulated.');
    if (kind === 'live') await session.cluster.kubernetesVersion();
    for (const problem of source.supplied.flatMap(({ problems }) => problems)) printMessage(`Left out: ${problem}`);
    for (const { catalog } of source.supplied) catalogNotes(catalog).forEach(printMessage);
    if (flags.namespace && needsNamespace && kind !== 'catalogs') {
      await requireNamespace(session, flags.namespace, { mayBeEmpty: follows });
    }
    return session;
  }

  private async bundleFinder(settings: ReadSettings): Promise<ReadCatalogs['bundles']> {
    const [{ BundleFinder }, { imagePuller }, { readOtherCatalog }] = await Promise.all([
      import('@/server/catalogs/bundle-finder'),
      import('@/server/catalogs/image-puller'),
      import('@/server/catalogs/read-catalog'),
    ]);
    const pull = imagePuller(this.flags, { report: printMessage });
    const others: Catalog[] = [];
    for (const location of this.flags.with ?? [])
      others.push(await readOtherCatalog(location, { ...settings, others, pull }));
    return new BundleFinder({ others, pull });
  }

  private keyOf(location: string): string | undefined {
    if (location.startsWith('cluster:')) return location.slice('cluster:'.length);
    const nameIn = (flags: string[] = []): string | undefined =>
      flags.find((flag) => flag.endsWith(`=${location}`))?.split('=')[0];
    const name = nameIn(this.flags.clusterCatalog);
    return nameIn(this.flags.catalog) ?? (name && catalogKey(clusterCatalogId(name)));
  }
}
