import type { ClusterServiceVersion, InstallMode, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { otherProvidersOf } from '@/lib/state/api-providers';
import { findManifest, subscribedCatalog } from '@/lib/state/catalogs';
import { factsOfCsv } from '@/lib/state/csv';
import { ALL_NAMESPACES, describeTargets, missingModes, targetsOf } from '@/lib/state/install-modes';
import type { OlmNamespaceFacts } from '../facts';
import type { Repair } from '../finding';

export const GLOBAL_GRANT =
  'The permissions that those operators ask for in one namespace then hold in every namespace.';

/** The CSVs here that could not run with these targets. */
export function misfitsOf({ csvs, namespace }: OlmNamespaceFacts, targets: string[]): ClusterServiceVersion[] {
  return csvs.filter(({ spec }) => missingModes(spec?.installModes, targets, namespace).length > 0);
}

/** The install modes of each operator here, installed or still to come; `undefined` where they cannot be read. */
export function installModesHere(facts: OlmNamespaceFacts): (InstallMode[] | undefined)[] {
  const toCome = facts.subscriptions.filter((subscription) => facts.csvsOf(subscription).length === 0);
  return [...facts.csvs.map(({ spec }) => spec?.installModes), ...toCome.map((each) => modesAtHead(facts, each))];
}

function modesAtHead({ state }: OlmNamespaceFacts, subscription: Subscription): InstallMode[] | undefined {
  const status = findManifest(state, subscribedCatalog(subscription), subscription.spec?.name)?.status;
  const channel = subscription.spec?.channel || status?.defaultChannel;
  return status?.channels?.find(({ name }) => name === channel)?.currentCSVDesc?.installModes;
}

/** Offers only targets that suit every operator in the namespace, and that start no conflict over an API. */
export function retargetGroup(facts: OlmNamespaceFacts): Repair[] {
  const { namespace, csvs, groups } = facts;
  const [group] = groups;
  if (!group || groups.length > 1) return [];
  const apis = csvs.flatMap((csv) => factsOfCsv(csv).provides);
  const operators = listOf(csvs.map(({ metadata }) => metadata.name));
  return [namespace, ALL_NAMESPACES]
    .filter((target) => targetsOf(group)?.join() !== target)
    .filter((target) =>
      installModesHere(facts).every((own) => !own || missingModes(own, [target], namespace).length === 0),
    )
    .filter((target) => otherProvidersOf(facts.wholeCluster(), namespace, [target], apis).length === 0)
    .map((target) => {
      const isGlobal = target === ALL_NAMESPACES;
      const watched = describeTargets([target]);
      const spec = { targetNamespaces: isGlobal ? null : [target], selector: null };
      const words = `Make OperatorGroup ${group.metadata.name} target ${watched}.`;
      const consequences = [
        operators
          ? `Every operator here restarts, and then watches ${watched}: ${operators}.`
          : `Every operator that is installed here watches ${watched}.`,
        ...(isGlobal ? [GLOBAL_GRANT] : []),
        ...(!isGlobal && operators ? ['They stop managing custom resources in any other namespace.'] : []),
      ];
      const steps = [patchStep(RESOURCES.operatorGroups, group, { spec }, words)];
      return {
        id: isGlobal ? 'target-all' : 'target-own',
        kind: 'edit-operator-group',
        change: { title: `Target ${watched}`, steps, consequences },
      };
    });
}
