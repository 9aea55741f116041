import * as z from 'zod';
import type { Unchecked } from '@/lib/base/check/check';
import { isError } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { clusterUpgrade } from '@/lib/base/versions/releases';
import { checks } from '@/lib/features/readiness/checks';
import {
  catalogTitle,
  describeReadiness,
  operatorsIn,
  reasonsOf,
  STAGE_TITLES,
  type OperatorReadiness,
  type Readiness,
  type Stage,
} from '@/lib/features/readiness/views';
import { catalogKey } from '@/lib/state/cluster-state';
import { checkReadiness } from '@/server/features/readiness/readiness';
import { command } from '../command';
import { findingReply, flag } from '../fields';

export default command({
  input: z.object({
    openshift: flag('<version>', 'the OpenShift release to upgrade to, such as 4.21'),
    kubernetes: flag('<version>', 'the Kubernetes release to upgrade to, such as 1.35'),
    nextCatalog: flag(
      '<namespace/name=catalog>',
      "a CatalogSource's contents after the upgrade, or as NAME=CATALOG a ClusterCatalog's; may be repeated",
      { schema: z.array(z.string()).default([]) },
    ),
  }),
  reply: z.object({
    ready: z.boolean(),
    findings: z.array(findingReply),
    operators: z.array(
      z.object({
        namespace: z.string(),
        package: z.string(),
        verdict: z.string(),
        clearedBy: z.string().nullable(),
        reasons: z.array(z.string()),
      }),
    ),
  }),
  uncheckedRules: [...checks.map(({ rule }) => rule), 'not-checked'],
  async run(caller, input) {
    // A mistyped target is refused before any catalog is read.
    clusterUpgrade(input, {});
    const locations = parseNextCatalogs(input.nextCatalog);
    const { catalogs, session } = await caller.catalogs([...locations.values()], { cluster: true });
    if (session!.info.kind === 'catalogs')
      throw new Failure('invalid', 'This command needs a cluster. Give it a kubeconfig, --snapshot or --sandbox.');
    const next = new Map([...locations.keys()].map((key, at) => [key, catalogs[at]!]));
    const readiness = await checkReadiness(session!, input, next);
    const { operators } = readiness;
    const findings = operators.flatMap((operator) => operator.findings);
    const reply = {
      ...readiness,
      operators: operators.map((each) => ({
        ...each,
        reasons: reasonsOf(each),
        notChecked: reasonsIn(each.unchecked),
      })),
      findings,
      notChecked: reasonsIn(readiness.unchecked),
    };
    const unchecked = [...operators.flatMap((operator) => operator.unchecked), ...readiness.unchecked];
    return { reply, text: () => formatReadiness(readiness), fails: findings.some(isError), unchecked };
  },
});

const reasonsIn = (unchecked: Unchecked[]): string[] => unchecked.map(({ reason }) => reason);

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

function formatReadiness(readiness: Readiness): string[] {
  const { operators, unchecked } = readiness;
  const stages = (Object.keys(STAGE_TITLES) as Stage[]).flatMap((stage) => {
    const listed = operatorsIn(stage, operators);
    return listed.length === 0
      ? []
      : [`${STAGE_TITLES[stage]}:`, ...listed.flatMap((operator) => formatOperator(stage, operator)), ''];
  });
  return [...stages, ...unchecked.map(({ reason }) => `Note: ${reason}`), describeReadiness(readiness)];
}

function formatOperator(stage: Stage, operator: OperatorReadiness): string[] {
  const { namespace, generation, verdict, installed, route, afterCluster, notes } = operator;
  const [reasons, notChecked] = [reasonsOf(operator), verdict === 'unknown' ? [] : reasonsIn(operator.unchecked)];
  const versions = stage === 'after' ? `to ${afterCluster}` : [installed ?? 'not installed', ...route].join(' → ');
  const isRepeated = stage === 'after' && verdict !== 'ready';
  const sentences = isRepeated ? [] : [...reasons, ...notes, ...notChecked.map((each) => `Not checked: ${each}`)];
  return [
    `  ${namespace}  ${operator.package}${generation === 'v1' ? ' (v1)' : ''}  ${versions}`,
    ...sentences.map((each) => `    ${each}`),
  ];
}
