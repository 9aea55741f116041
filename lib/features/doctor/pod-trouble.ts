import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { ContainerStatus, KubeEvent, Pod } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';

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

export function troubleFor(pod: Pod, reason: string, message: KubeEvent['message']): PodTrouble {
  const [, words = `reports ${reason}`, advice = 'Read its events.'] =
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
