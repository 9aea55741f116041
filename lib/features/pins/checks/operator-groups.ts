import { outOfReach } from '@/lib/base/check/fact';
import type { Severity } from '@/lib/base/check/finding';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import { ALL_NAMESPACES, describeTargets, missingModes, supportedModes, targetsOf } from '@/lib/state/install-modes';
import { factsOfManifest, isUsable, manifestCheck, type ManifestFacts, type NamespaceFacts } from '../facts';

/** The namespaces that come with an OperatorGroup. Upstream's names are common words, so they prove less. */
const STOCK_GROUPS = new Map<string, { name: string; severity: Severity; targets?: string[] }>([
  ['operators', { name: 'global-operators', severity: 'warning', targets: [ALL_NAMESPACES] }],
  ['olm', { name: 'olm-operators', severity: 'warning' }],
  ['openshift-operators', { name: 'global-operators', severity: 'error', targets: [ALL_NAMESPACES] }],
  ['openshift-operator-lifecycle-manager', { name: 'olm-operators', severity: 'error' }],
  ['openshift-monitoring', { name: 'openshift-cluster-monitoring', severity: 'error' }],
]);

const stockGroupIn = ({ name, areGroupsRead }: NamespaceFacts): ReturnType<typeof STOCK_GROUPS.get> =>
  areGroupsRead ? undefined : STOCK_GROUPS.get(name);

/** What decides the namespaces that an operator watches. They are absent where a label selector does. */
function watchOf(facts: ManifestFacts): { setBy: string; targets?: string[]; severity?: Severity } | undefined {
  const { object, namespace, extensions } = facts;
  if (extensions) {
    const watched = isUsable(facts, 'spec.config') && (object as ClusterExtension).spec?.config?.inline?.watchNamespace;
    return watched ? { setBy: 'Its watchNamespace', targets: [String(watched)] } : undefined;
  }
  const [group, ...others] = namespace?.groups ?? [];
  const stock = namespace && stockGroupIn(namespace);
  if (!group)
    return stock?.targets && { ...stock, setBy: `OperatorGroup ${stock.name}, which ${namespace!.name} comes with,` };
  if (others.length > 0 || !isUsable(factsOfManifest(group), 'spec.targetNamespaces', 'spec.selector'))
    return undefined;
  return { setBy: `OperatorGroup ${group.object.metadata.name}`, targets: targetsOf(group.object) };
}

export default [
  manifestCheck({
    rule: 'no-operator-group',
    title: 'No OperatorGroup',
    about:
      'The manifests create the namespace and give it none, which is a warning, or the cluster has none there either.',
    severity: 'error',
    advice: 'Add an OperatorGroup to the manifests.',
    *run({ subject, namespace, subscription, makesGroup }) {
      if (!subscription || !namespace || makesGroup || namespace.groups.length > 0 || stockGroupIn(namespace)) return;
      const { name, object, areGroupsRead, mayGetGroup } = namespace;
      if (!object && !areGroupsRead) return;
      const where = areGroupsRead ? 'Neither the cluster nor these manifests give' : 'These manifests do not give';
      const summary = `${where} namespace ${name} an OperatorGroup, and OLM installs nothing without one.`;
      yield { subject, summary, severity: areGroupsRead && !mayGetGroup ? 'error' : 'warning' };
    },
  }),
  manifestCheck({
    rule: 'multiple-operator-groups',
    title: 'Several OperatorGroups',
    about:
      'The namespace would have more than one, counting the one that a namespace such as `openshift-operators` comes with.',
    severity: 'error',
    advice: 'Keep one.',
    *run({ subject, namespace }) {
      if (!namespace) return;
      const names = namespace.groups.map(({ object }) => object.metadata.name);
      const stock = stockGroupIn(namespace);
      const effect = 'OLM installs and upgrades nothing there unless there is exactly one.';
      if (names.length > 1)
        yield { subject, summary: `Its namespace gets the OperatorGroups ${listOf(names)}. ${effect}` };
      else if (stock && names.length === 1 && names[0] !== stock.name) {
        const summary = `A stock install has the OperatorGroup ${stock.name} in ${namespace.name}, and the manifests add ${names[0]}. ${effect}`;
        yield {
          subject,
          summary,
          severity: stock.severity,
          advice: `Remove ${names[0]}, or use a namespace of its own.`,
        };
      }
    },
  }),
  manifestCheck({
    rule: 'unsupported-install-mode',
    title: 'Unsupported install mode',
    about:
      "The pinned bundle, or one on the way, cannot watch the OperatorGroup's targets or the extension's `watchNamespace`.",
    severity: 'error',
    advice: 'Have it watch namespaces that it supports.',
    *run(facts) {
      const { subject, bundles } = facts;
      const watch = bundles.length > 0 && watchOf(facts);
      if (!watch) return;
      const { setBy, targets, severity } = watch;
      if (!targets) return yield outOfReach(`Its install mode was not checked: ${setBy} selects namespaces by label.`);
      const described = bundles.filter(({ csv }) => csv?.installModes);
      for (const { name, csv } of described.toReversed()) {
        const missing = missingModes(csv!.installModes, targets, subject.namespace!);
        if (missing.length === 0) continue;
        const supported = listOf(supportedModes(csv!.installModes)) || 'none';
        const summary = `${setBy} targets ${describeTargets(targets)}, which needs the install mode ${listOf(missing)}. ${name} supports ${supported}.`;
        return yield { subject, summary, severity };
      }
      const last = bundles.at(-1)!;
      if (!described.includes(last))
        yield outOfReach(`Its install mode was not checked: the catalog does not give those of ${last.name}.`);
    },
  }),
];
