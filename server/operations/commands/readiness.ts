import * as z from 'zod';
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
import { command } from '../command';
import { flag } from '../fields';

export default command({
  about: 'say what blocks an upgrade of the cluster, and in what order to upgrade; exits 1 if an operator is not ready',
  input: z.object({
    openshift: flag('<version>', 'the OpenShift release to upgrade to, such as 4.21'),
    kubernetes: flag('<version>', 'the Kubernetes release to upgrade to, such as 1.35'),
    nextCatalog: flag('<namespace/name=catalog>', "a CatalogSource's contents after the upgrade, or as NAME=CATALOG a ClusterCatalog's; may be repeated", { schema: z.array(z.string()).default([]) }),
  }),
  reply: z.object({
    ready: z.boolean(),
    operators: z.array(z.object({ namespace: z.string(), package: z.string(), verdict: z.string(), clearedBy: z.string().nullable(), reasons: z.array(z.string()) })),
  }),
  async run(caller, input) {
    // A mistyped target is refused before any catalog is read.
    clusterUpgrade(input, {});
    const locations = parseNextCatalogs(input.nextCatalog);
    const { catalogs, session } = await caller.catalogs([...locations.values()], { cluster: true });
    if (session!.info.kind === 'catalogs')
      throw new Failure('invalid', 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.');
    const next = new Map([...locations.keys()].map((key, at) => [key, catalogs[at]!]));
    const readiness = await checkReadiness(session!, input, next);
    return { reply: readiness, text: () => formatReadiness(readiness), fails: !readiness.ready };
  },
});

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
