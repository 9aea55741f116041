import { known, type Fact } from '@/lib/base/check/fact';
import { apiVersionOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion as Csv, WebhookDefinition } from '@/lib/base/kube/olm';
import { describeRequirement } from '@/lib/catalog/requirements';
import { apisOf, factsOfCsv } from '@/lib/state/csv';
import { supportedModes } from '@/lib/state/install-modes';
import type { PlannedBundle } from './rollout';

export type WorkloadTopic =
  'Image' | 'Related image' | 'Webhook' | 'API service' | 'Install modes' | 'minKubeVersion' | 'Dependency';

/** `before` is absent for what is new, and `after` for what goes. */
export interface WorkloadChange {
  topic: WorkloadTopic;
  name: string;
  before?: string;
  after?: string;
  /** In the review of a route, the version that brings it. */
  hop?: string;
}

type Entries = [name: string, value: string | undefined][];

const TOPICS: [WorkloadTopic, (csv: Csv) => Entries][] = [
  ['Image', imagesOf],
  ['Related image', relatedImagesOf],
  ['Webhook', ({ spec }) => (spec?.webhookdefinitions ?? []).map(describeWebhook)],
  ['API service', ({ spec }) => apiServicesOf(spec)],
  ['Install modes', ({ spec }) => [['', supportedModes(spec?.installModes).sort().join(', ') || 'none']]],
  ['minKubeVersion', ({ spec }) => [['', spec?.minKubeVersion || undefined]]],
];

export function reviewWorkloads({ current, next, requires }: PlannedBundle): Fact<WorkloadChange[]> {
  if (!next.known) return next;
  if (!current.known) return current;
  const old = current.value;
  const required = old ? factsOfCsv(old).requires.map(describeRequirement) : [];
  const willRequire = (requires ?? factsOfCsv(next.value).requires).map(describeRequirement);
  const asEntries = (names: string[]): Entries => names.map((name) => [name, 'required']);
  return known([
    ...TOPICS.flatMap(([topic, entriesOf]) => {
      const [before, after] = [old ? entriesOf(old) : [], entriesOf(next.value)];
      return differences(topic, topic === 'Image' ? underNewNames(before, after) : before, after);
    }),
    ...differences('Dependency', asEntries(required), asEntries(willRequire)),
  ]);
}

/** Pairs each container that goes with the one that takes its place, as when its Deployment is renamed. */
function underNewNames(before: Entries, after: Entries): Entries {
  const only = (entries: Entries, others: Entries): Set<Entries[0]> =>
    new Set(entries.filter(([name]) => !others.some(([other]) => other === name)));
  const [gone, come] = [only(before, after), only(after, before)];
  const renamed = new Map<Entries[0], string>();
  const likenesses: ((entry: Entries[0]) => unknown)[] = [
    ([, image]) => image,
    ([, image = '']) => repositoryOf(image),
    ([name]) => name.slice(name.indexOf('/')),
    (entry) => (gone.size === 1 && come.size === 1 ? 'the only one' : entry),
  ];
  for (const likeness of likenesses) {
    for (const old of gone) {
      const successor = [...come].find((entry) => likeness(entry) === likeness(old));
      if (!successor) continue;
      renamed.set(old, successor[0]);
      gone.delete(old);
      come.delete(successor);
    }
  }
  return before.map((entry) => [renamed.get(entry) ?? entry[0], entry[1]]);
}

function repositoryOf(image: string): string {
  return image.split('@')[0]!.replace(/:[^:/]*$/, '');
}

function differences(topic: WorkloadTopic, beforeEntries: Entries, afterEntries: Entries): WorkloadChange[] {
  const [before, after] = [new Map(beforeEntries), new Map(afterEntries)];
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => ({ topic, name, before: before.get(name), after: after.get(name) }));
}

function imagesOf({ spec }: Csv): Entries {
  return (spec?.install?.spec?.deployments ?? []).flatMap((deployment) => {
    const { containers = [], initContainers = [] } = deployment.spec?.template?.spec ?? {};
    return [...initContainers, ...containers].map(({ name, image }): Entries[0] => [
      `${deployment.name}/${name}`,
      image,
    ]);
  });
}

/** The operator's own image is usually repeated there. A name may embed a digest, so the repository is the key. */
function relatedImagesOf(csv: Csv): Entries {
  const own = new Set(imagesOf(csv).map(([, image]) => image));
  const byRepository = new Map<string, Set<string>>();
  for (const { image } of csv.spec?.relatedImages ?? []) {
    if (!image || own.has(image)) continue;
    const repository = repositoryOf(image);
    byRepository.set(repository, (byRepository.get(repository) ?? new Set<string>()).add(image));
  }
  return [...byRepository].map(([repository, images]) => [repository, [...images].sort().join(', ')]);
}

function apiServicesOf(spec: Csv['spec']): Entries {
  const owned = apisOf({ apiservicedefinitions: spec?.apiservicedefinitions }, 'owned');
  return owned.map((api) => [`${api.kind} (${apiVersionOf(api)})`, 'served']);
}

function describeWebhook({
  type,
  generateName,
  rules = [],
  conversionCRDs = [],
  failurePolicy,
}: WebhookDefinition): Entries[0] {
  const intercepted = rules.map(({ operations = [], resources = [], apiGroups = [] }) => {
    const groups = apiGroups.map((group) => group || 'core').join(', ');
    return `${operations.toSorted().join(', ')} of ${resources.toSorted().join(', ')} (${groups})`;
  });
  const onFailure = type === 'ConversionWebhook' ? [] : [`on failure: ${failurePolicy ?? 'Fail'}`];
  return [`${generateName ?? ''} (${type})`, [...intercepted.sort(), ...conversionCRDs, ...onFailure].join('; ')];
}
