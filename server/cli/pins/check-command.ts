import { Failure } from '@/lib/base/errors';
import { countOf, listOf } from '@/lib/base/text/words';
import { ofKind } from '@/lib/features/pins/check';
import type { Declared } from '@/lib/features/pins/manifests';
import type { PinFinding } from '@/lib/features/pins/problem';
import { printJson, printLines, printMessage } from '@/server/cli/output';
import { withSession } from '@/server/cli/with-session';
import { checkRepository } from '@/server/features/pins/check-repository';
import { readRepository } from '@/server/features/pins/read-repository';
import type { SourceOptions } from '@/server/session/open-source';
import { parseCatalogFlags } from '@/server/session/supplied-catalogs';

interface CheckOptions extends SourceOptions {
  json?: boolean;
  allowRemote?: boolean;
  allowUnchecked?: string;
}

export async function runPinsCheck(paths: string[], options: CheckOptions): Promise<void> {
  const { namespace, catalog = [], clusterCatalog = [] } = options;
  const hasCluster = Boolean(options.kubeconfig || options.context || options.snapshot || options.sandbox);
  if (!hasCluster && catalog.length + clusterCatalog.length === 0) {
    throw new Failure(
      'invalid',
      'Name the catalogs with --catalog or --cluster-catalog, or a cluster with --kubeconfig, --context or --snapshot.',
    );
  }
  const flags = parseCatalogFlags(catalog);
  if ([...paths, ...flags.map(({ location }) => location)].filter((path) => path === '-').length > 1) {
    throw new Failure('invalid', 'Standard input can be read only once.');
  }
  const repository = await readRepository(paths, options);
  const sets = repository.sets.map((set) => set.flatMap((each) => placedIn(each, namespace)));
  const unread = (['failed', 'skipped'] as const).flatMap((kind) =>
    repository[kind].map((each): PinFinding => {
      return {
        rule: 'not-checked',
        severity: kind === 'failed' ? 'error' : 'warning',
        namespace: null,
        subscription: null,
        ...each,
      };
    }),
  );
  const checked = ['Subscription', 'ClusterExtension'].flatMap((kind) => {
    const { length } = ofKind(sets.flat(), kind);
    return length > 0 ? countOf(length, kind) : [];
  });
  if (checked.length === 0) {
    unread.forEach(({ message }) => printMessage(message));
    const where = `${listOf(paths.map((path) => (path === '-' ? 'standard input' : path)))}${namespace ? `, for namespace ${namespace}` : ''}`;
    throw new Failure('invalid', `Nothing was checked: no Subscription or ClusterExtension was found in ${where}.`);
  }

  // Here --namespace only narrows the manifests: by itself it must not reach for a cluster.
  const source = hasCluster ? options : { ...options, namespace: undefined };
  const target = { supplied: flags.map(({ id }) => id), hasCluster };
  const found = await withSession(source, (session) => checkRepository(session, sets, target), {
    catalogsSuffice: true,
    // The manifests may be the ones that create it.
    needsNamespace: false,
  });
  const findings = [...found, ...unread];

  if (options.json) printJson({ findings });
  else printLines(findings.map(lineOf));
  const count = (wanted: string): string =>
    countOf(findings.filter(({ severity }) => severity === wanted).length, wanted);
  printMessage(`${listOf(checked)}: ${count('error')}, ${count('warning')}.`);
  if (found.some(({ severity }) => severity === 'error')) process.exitCode = 1;
  else if (unread.length > 0 && !options.allowUnchecked) {
    const files = listOf([...new Set(unread.map(({ file }) => file ?? ''))]);
    throw new Failure(
      'unknown',
      `Not all of ${files} was checked. To accept that, give --allow-unchecked not-checked.`,
    );
  }
}

/** Gives a namespaced object its namespace, and leaves out what belongs to another than `only`. */
function placedIn({ object, file }: Declared, only: string | undefined): Declared[] {
  if (object.kind === 'Namespace' || object.kind === 'ClusterCatalog') return [{ object, file }];
  const isExtension = object.kind === 'ClusterExtension';
  const namespace =
    (isExtension ? (object.spec as { namespace?: string }) : object.metadata).namespace || only || 'default';
  if (only && namespace !== only) return [];
  return [{ object: isExtension ? object : { ...object, metadata: { ...object.metadata, namespace } }, file }];
}

function lineOf({ severity, rule, namespace, subscription, kind, file, message }: PinFinding): string {
  if (subscription === null) return `${severity} ${rule}: ${message}`;
  return `${severity} ${rule} ${kind === 'Subscription' ? namespace : kind}/${subscription}: ${message} (${file})`;
}
