import { Failure } from '@/lib/base/errors';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { countOf } from '@/lib/base/text/words';
import { clusterUpgrade } from '@/lib/base/versions/releases';
import {
  catalogTitle,
  operatorsIn,
  STAGE_TITLES,
  type OperatorReadiness,
  type Readiness,
  type Stage,
} from '@/lib/features/readiness/views';
import { catalogKey } from '@/lib/state/cluster-state';
import { checkReadiness } from '@/server/features/readiness/readiness';
import { printJson, printLines } from '../output';
import { withCatalogs, type CatalogOptions } from '../with-catalogs';

interface ReadinessOptions extends CatalogOptions {
  openshift?: string;
  kubernetes?: string;
  nextCatalog?: string[];
}

export function runReadiness(options: ReadinessOptions): Promise<void> {
  // A mistyped target is refused before any catalog is read.
  clusterUpgrade(options, {});
  const locations = parseNextCatalogs(options.nextCatalog ?? []);
  return withCatalogs([...locations.values()], options, { cluster: true }, async (catalogs, session) => {
    if (session!.info.kind === 'catalogs')
      throw new Failure('invalid', 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.');
    const next = new Map([...locations.keys()].map((key, at) => [key, catalogs[at]!]));
    const readiness = await checkReadiness(session!, options, next);
    if (options.json) printJson(readiness);
    else printLines(formatReadiness(readiness));
    if (!readiness.ready) process.exitCode = 1;
  });
}

/** Each location, by the key of the catalog that it replaces. */
function parseNextCatalogs(flags: string[]): Map<string, string> {
  const locations = new Map<string, string>();
  for (const flag of flags) {
    const [, namespace, name, location] = /^(?:([a-z0-9-]+)\/)?([a-z0-9.-]+)=(.+)$/s.exec(flag) ?? [];
    if (!name || !location)
      throw new Failure(
        'invalid',
        `--next-catalog takes NAMESPACE/NAME=CATALOG, or NAME=CATALOG for a ClusterCatalog, not "${flag}".`,
      );
    const key = catalogKey(namespace ? { namespace, name } : clusterCatalogId(name));
    if (locations.has(key)) throw new Failure('invalid', `--next-catalog names ${catalogTitle(key)} twice.`);
    locations.set(key, location);
  }
  return locations;
}

function formatReadiness({ target, ready, operators, notChecked }: Readiness): string[] {
  const stages = (Object.keys(STAGE_TITLES) as Stage[]).flatMap((stage) => {
    const listed = operatorsIn(stage, operators);
    return listed.length === 0
      ? []
      : [`${STAGE_TITLES[stage]}:`, ...listed.flatMap((operator) => formatOperator(stage, operator)), ''];
  });
  const waiting = operators.filter(({ verdict }) => verdict !== 'ready').length;
  const total = countOf(operators.length, 'operator');
  return [
    ...stages,
    ...notChecked.map((sentence) => `Note: ${sentence}`),
    ready ? `Ready for ${target}: ${total} checked.` : `Not ready for ${target}: ${waiting} of ${total}.`,
  ];
}

function formatOperator(stage: Stage, operator: OperatorReadiness): string[] {
  const { namespace, generation, verdict, installed, route, afterCluster, reasons, notes, notChecked } = operator;
  const versions = stage === 'after' ? `to ${afterCluster}` : [installed ?? 'not installed', ...route].join(' → ');
  const isRepeated = stage === 'after' && verdict !== 'ready';
  const sentences = isRepeated ? [] : [...reasons, ...notes, ...notChecked.map((each) => `Not checked: ${each}`)];
  return [
    `  ${namespace}  ${operator.package}${generation === 'v1' ? ' (v1)' : ''}  ${versions}`,
    ...sentences.map((each) => `    ${each}`),
  ];
}
