import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { ContainerStatus, Deployment, Job, KubeEvent, Pod } from '@/lib/base/kube/builtin';
import { trueCondition, type KubeObject } from '@/lib/base/kube/objects';
import type { CatalogSource, ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareText } from '@/lib/base/text/words';
import { isKnown, type Collection } from '@/lib/state/collection';
import type { CommonFacts } from './facts';

// Follows ownership down, from what OLM created to whatever refused or failed.

/** A Pod may take this long to become ready before its warnings count. */
const STARTUP_MINUTES = 2;

const wantedDeployments = ({ spec }: ClusterServiceVersion) => spec?.install?.spec?.deployments ?? [];

/** Those of the CSV's Deployments that exist, whoever owns them. */
export async function deploymentsOfCsv(
  { read }: CommonFacts,
  csv: ClusterServiceVersion,
): Promise<Collection<Deployment>> {
  const { namespace } = csv.metadata;
  const each = await Promise.all(
    wantedDeployments(csv).map(({ name }) =>
      read(RESOURCES.deployments, { namespace, fields: { 'metadata.name': name } }),
    ),
  );
  const freshness = each.find((one) => !isKnown(one, namespace)) ?? { status: 'ready' as const };
  return { ...freshness, items: each.flatMap(({ items }) => items) };
}

/** CSV, Deployment, ReplicaSet, Pod, Event. `isStarting` is a Pod that exists and has nothing against it. */
export async function troubleOfOperator(
  facts: CommonFacts,
  csv: ClusterServiceVersion,
): Promise<{ trouble?: PodTrouble; isStarting?: boolean }> {
  const { read } = facts;
  const { namespace } = csv.metadata;
  const deployments = (await deploymentsOfCsv(facts, csv)).items;
  const refused = refusalIn(deployments);
  if (refused) return { trouble: refused };

  const selectors = wantedDeployments(csv).flatMap(({ spec }) => spec?.selector ?? []);
  const listAll = async <T extends KubeObject>(list: (labels: object) => Promise<Collection<T>>): Promise<T[]> =>
    (await Promise.all(selectors.map(list))).flatMap(({ items }) => items);
  const pods = await listAll((labels) => read(RESOURCES.pods, { namespace, labels }));
  const trouble = await troubleOfPods(facts, pods);
  if (trouble) return { trouble };
  if (pods.some((pod) => !isReady(pod))) return { isStarting: true };

  const replicaSets = (await listAll((labels) => read(RESOURCES.replicaSets, { namespace, labels }))).filter(
    ({ spec }) => spec?.replicas !== 0,
  );
  const short = replicaSets.find(({ status }) => !status?.replicas);
  return {
    trouble: refusalIn(replicaSets) ?? (short && (await refusalInEvents(facts, short))),
    isStarting: pods.length > 0 && !short,
  };
}

/** Job, Pod, Event. */
export async function troubleOfJob(facts: CommonFacts, job: Job): Promise<PodTrouble | undefined> {
  const { namespace, name } = job.metadata;
  const labels = { matchLabels: { 'job-name': name } };
  const { items } = await facts.read(RESOURCES.pods, { namespace, labels });
  return items.length > 0 ? troubleOfPods(facts, items) : refusalInEvents(facts, job);
}

/** What the Pods report or, for one that is slow to become ready and reports nothing, its latest warning. */
export async function troubleOfPods(facts: CommonFacts, pods: Pod[]): Promise<PodTrouble | undefined> {
  const reported = troubleOf(pods);
  if (reported) return reported;
  const slow = pods.find(
    (pod) =>
      !isReady(pod) &&
      !pod.metadata.deletionTimestamp &&
      !['Succeeded', 'Failed'].includes(pod.status?.phase ?? '') &&
      facts.clock.isOlderThan(STARTUP_MINUTES, pod.metadata.creationTimestamp),
  );
  const [warning] = slow ? await warningsOn(facts, slow) : [];
  return slow && warning?.reason ? troubleFor(slow, warning.reason, warning.message) : undefined;
}

export function isReady({ status }: Pod): boolean {
  return trueCondition(status?.conditions, 'Ready') !== undefined;
}

function refusalIn(creators: Deployment[]): PodTrouble | undefined {
  for (const creator of creators) {
    const condition = trueCondition(creator.status?.conditions, 'ReplicaFailure');
    if (condition) return refusalOn(creator, 'ReplicaFailure', condition.message);
  }
  return undefined;
}

async function refusalInEvents(facts: CommonFacts, creator: KubeObject): Promise<PodTrouble | undefined> {
  const event = (await warningsOn(facts, creator)).find(({ reason }) => reason === 'FailedCreate');
  return event && refusalOn(creator, 'Event FailedCreate', event.message);
}

/** Newest first. OLM gives a retried Job the same name, so the Events of an earlier object are left out. */
export async function warningsOn(
  { read }: CommonFacts,
  { kind, metadata }: Partial<KubeObject> & Pick<KubeObject, 'metadata'>,
): Promise<KubeEvent[]> {
  const fields = { 'involvedObject.name': metadata.name };
  const { items } = await read(RESOURCES.events, { namespace: metadata.namespace, fields });
  const timeOf = (event: KubeEvent): string =>
    event.lastTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp ?? '';
  const isEarlier = (event: KubeEvent): boolean =>
    Date.parse(timeOf(event)) < Date.parse(metadata.creationTimestamp ?? '');
  return items
    .filter((event) => event.type !== 'Normal' && (!kind || event.involvedObject?.kind === kind) && !isEarlier(event))
    .sort((a, b) => compareText(timeOf(b), timeOf(a)));
}

export interface PodTrouble {
  /** Completes "its Pod …". */
  words: string;
  advice: string;
  /** From the object that refused, or that reports the failure. */
  evidence: Evidence;
}

const STARTING = new Set(['ContainerCreating', 'PodInitializing']);

const KNOWN_REASONS: [RegExp, words: string, advice: string][] = [
  [/Image|Registry/, 'cannot pull its image', 'Check the image name, the pull secret and the route to the registry.'],
  [/OOMKilled/, 'runs out of memory', 'Raise its memory limit.'],
  [/CrashLoopBackOff|^Error$/, 'keeps crashing', "Read the log of the Pod's last run (kubectl logs --previous)."],
  [
    /Unschedulable|FailedScheduling/,
    'fits on no node',
    'Free some capacity, or correct its node selector and tolerations.',
  ],
  [/ConfigError/, 'cannot be configured', 'Supply the Secret, ConfigMap or setting that the message names.'],
  [
    /FailedMount|FailedAttachVolume/,
    'cannot mount a volume',
    'Supply the Secret, ConfigMap or claim that the message names.',
  ],
  [/SandBox/, 'gets no network from its node', "Check that node's container runtime and network plugin."],
  [/Unhealthy/, 'fails its health probe', 'Read its log, to see why it does not answer.'],
];

const REFUSERS: [RegExp, words: string, advice: string][] = [
  [
    /violates PodSecurity "?([\w-]*)/,
    'is refused by PodSecurity level $',
    "Use a version whose Pod meets that level, or relax the namespace's pod-security.kubernetes.io/enforce label.",
  ],
  [
    /failed quota: ([\w.-]+)/,
    'is refused by quota $, which demands requests or limits that it lacks',
    'Give the namespace a LimitRange with default requests and limits, or change the ResourceQuota.',
  ],
  [
    /exceeded quota: ([\w.-]+)/,
    'is refused by quota $, which is used up',
    'Raise that ResourceQuota, or free some of it.',
  ],
  [
    /(security context constraint|pod security policy)/,
    'is refused, because no $ allows it',
    'Let its service account use a $ that allows the Pod.',
  ],
  [
    /(?:admission webhook|ValidatingAdmissionPolicy|failed calling webhook) ["']([^"']{1,253})/,
    'is refused by the admission check $',
    'Meet what that check demands, or ask its owner for an exception.',
  ],
  [/usage per (?:Container|Pod)()/, 'is refused by a LimitRange', 'Change its resources, or the LimitRange.'],
  [/serviceaccount "([^"]{1,253})" not found/, 'lacks service account $', 'Create that service account.'],
];

/** Admission refuses a Pod before it exists, so the reason is on whatever tried to create it. */
export function refusalOn(creator: KubeObject, note: string, message = ''): PodTrouble {
  const evidence = evidenceOn(creator, note, message);
  for (const [pattern, words, advice] of REFUSERS) {
    const name = pattern.exec(message)?.[1];
    if (name !== undefined)
      return { words: words.replace('$', () => name), advice: advice.replace('$', () => name), evidence };
  }
  return { words: 'cannot be created', advice: 'Change what the message names, so that the Pod is allowed.', evidence };
}

/** The first failure that any of the Pods reports. One that is merely starting has none. */
export function troubleOf(pods: Pod[]): PodTrouble | undefined {
  for (const pod of pods.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const { reason, message } = failureOf(pod) ?? {};
    if (reason) return troubleFor(pod, reason, message);
  }
  return undefined;
}

function troubleFor(pod: Pod, reason: string, message: KubeEvent['message']): PodTrouble {
  const [, words = 'does not start', advice = 'Read its events.'] =
    KNOWN_REASONS.find(([pattern]) => pattern.test(reason)) ?? [];
  return { words, advice, evidence: evidenceOn(pod, reason, message) };
}

function failureOf({ status }: Pod): { reason?: string; message?: string } | undefined {
  const containers: (ContainerStatus & { lastState?: ContainerStatus['state'] })[] = [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ];
  for (const { state, lastState } of containers) {
    if (state?.waiting?.reason && !STARTING.has(state.waiting.reason)) {
      const last = state.waiting.reason === 'CrashLoopBackOff' ? lastState?.terminated : undefined;
      const message = [state.waiting.message, last?.message].filter(Boolean).join('\n');
      return { reason: last?.reason === 'OOMKilled' ? last.reason : state.waiting.reason, message };
    }
    // An evicted Pod stays behind beside its replacement, and says nothing about that one.
    if (state?.terminated?.exitCode && !status?.reason) return { reason: 'Error', ...state.terminated };
  }
  return status?.conditions?.find(({ type, reason }) => type === 'PodScheduled' && reason === 'Unschedulable');
}

/** The CatalogSource quotes the API server when its Pod is refused. */
export function refusalOfCatalog(source: CatalogSource): PodTrouble | undefined {
  const { reason, message = '' } = source.status ?? {};
  const isRefused = /pods? "[^"]*" is (forbidden|invalid)|denied (the )?request|failed calling webhook/i.test(message);
  return isRefused ? refusalOn(source, reason ?? 'Its Pod is refused', message) : undefined;
}

const PULL_FAULTS: [RegExp, string][] = [
  [/x509|certificate/i, "Add the registry's certificate authority to those that $ trusts."],
  [
    /signature|Source image rejected/i,
    "Sign the image, or change the cluster's signature policy so that $ accepts it.",
  ],
  [/unauthorized|denied|authentication/i, "Add the registry's credentials to $'s pull secret."],
  [
    /missing the required label|error storing fbc/,
    'The image holds no file-based catalog that $ can read. Use an image that does.',
  ],
  [/invalid reference format|error parsing image reference/, 'Correct the name of the image, which $ cannot parse.'],
];

/** OLM v1's controllers pull images themselves, with no Pod. */
export function adviceOnPull(message: string | undefined, puller: 'catalogd' | 'operator-controller'): string {
  const [
    ,
    advice = 'Check that the image exists, or its mirror, and that $ can reach the registry and has its credentials.',
  ] = PULL_FAULTS.find(([pattern]) => pattern.test(message ?? '')) ?? [];
  return advice.replace('$', puller);
}
