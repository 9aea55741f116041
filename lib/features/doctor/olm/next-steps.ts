import { join, quote } from 'shlex';
import { listOf } from '@/lib/base/text/words';
import type { OlmReport } from './inspect';
import type { OlmPart } from './parts';

export interface NextStep {
  words: string;
  commands?: string[];
}

export const VERDICT_WORDS: Record<OlmReport['verdict'], string> = {
  healthy: 'Healthy',
  unhealthy: 'Installed, but not healthy',
  'partly-installed': 'Partly installed',
  'not-installed': 'Not installed',
  unknown: 'Could not be checked',
};

export const RELEASES = 'https://github.com/operator-framework/operator-lifecycle-manager/releases';

const hasV0Parts = ({ parts }: OlmReport): boolean => parts.some(({ group }) => group !== 'OLM v1');

/** Whether the health page offers to install OLM v0. OpenShift installs and restores it itself. */
export function mayInstall({ distribution, verdict, generations }: OlmReport): boolean {
  return distribution === 'upstream' && (generations.v0 === 'absent' || verdict === 'partly-installed');
}

/** The answer, in one sentence. */
export function describeHealth({ verdict, parts, isHosted }: OlmReport): string {
  const named = (status: OlmPart['status']): string[] =>
    parts.flatMap((part) => (part.status === status ? `${part.object.kind} ${part.object.name}` : []));
  const [missing, unhealthy] = [named('missing'), named('unhealthy')];
  if (verdict === 'not-installed') return 'OLM is not installed on this cluster.';
  if (missing.length > 0)
    return `OLM is ${verdict === 'partly-installed' ? 'partly installed' : 'not healthy'}: it lacks ${listOf(missing, 3)}.`;
  if (unhealthy.length > 0)
    return `OLM is installed, but ${listOf(unhealthy, 3)} ${unhealthy.length > 1 ? 'are' : 'is'} not healthy.`;
  if (verdict === 'unknown')
    return "Nothing speaks against OLM's health, but its controllers cannot be seen from here.";
  return isHosted
    ? 'OLM is in order. Its controllers run in the hosted control plane.'
    : 'OLM runs, and there is nothing to do.';
}

export function describeGenerations({ generations: { v0, v1 } }: OlmReport): string {
  if (v0 === 'present' && v1 === 'present') return 'Both OLM v0 and OLM v1';
  if (v0 === 'absent' && v1 === 'absent') return 'Neither OLM v0 nor OLM v1';
  const words = { present: 'is installed', absent: 'is not installed', unknown: 'could not be checked' };
  return `OLM v0 ${words[v0]}, and OLM v1 ${words[v1]}`;
}

export function nextSteps(report: OlmReport, context?: string): NextStep[] {
  const { verdict, distribution, version, namespace, operatorsNamespace, parts } = report;
  const kubectl = join(['kubectl', ...(context ? [`--context=${context}`] : [])]);
  if (verdict === 'healthy' || verdict === 'unknown') return [];
  if (report.isHosted) {
    return [{ words: "This cluster's hosted control plane runs and restores OLM. Ask whoever manages it." }];
  }
  if (distribution === 'OpenShift') {
    const words =
      'OpenShift installs and restores OLM itself, so do not apply upstream manifests. Ask its cluster operators what holds them up.';
    const names = ['', '-catalog', '-packageserver'].map((suffix) => `operator-lifecycle-manager${suffix}`);
    return [{ words, commands: [`${kubectl} describe clusteroperators.config.openshift.io ${names.join(' ')}`] }];
  }
  if (verdict === 'unhealthy' || !hasV0Parts(report)) {
    const faulty = parts.find(({ status, object }) => status !== 'present' && object.namespace)?.object.namespace;
    return [
      {
        words: "Find out why OLM's Pods are not ready.",
        commands: [`${kubectl} describe pods --namespace ${quote(faulty ?? namespace)}`],
      },
    ];
  }

  // The version comes from the cluster and goes into a command, so only a plain release number is used.
  const release = /^v?(\d+\.\d+\.\d+)$/.exec(version ?? '')?.[1];
  const download = release ? `${RELEASES}/download/v${release}` : `${RELEASES}/latest/download`;
  const byHand = [
    `${kubectl} apply --server-side -f ${download}/crds.yaml`,
    `${kubectl} wait --for=condition=Established -f ${download}/crds.yaml`,
    `${kubectl} apply --server-side -f ${download}/olm.yaml`,
  ];
  const policy = `Where a policy demands that namespaces are created beforehand, create ${namespace} and ${operatorsNamespace} its way, then apply crds.yaml and olm.yaml by hand. Unlike the installer, that accepts what already exists.`;
  if (verdict === 'not-installed') {
    const hasNamespaces = parts.some(({ group, status }) => group === 'Namespaces' && status === 'present');
    const installer = {
      words: "Install OLM with the Operator SDK, which uses your kubeconfig's current context.",
      commands: ['operator-sdk olm install'],
    };
    return [...(hasNamespaces ? [] : [installer]), { words: policy, commands: byHand }];
  }
  return [
    {
      words: `The installer refuses to run while any of these leftovers exists. Apply crds.yaml and olm.yaml by hand instead, which adds what is missing and keeps the rest.${release ? '' : ' The commands name the latest release: use the one that was installed, if you know it.'}`,
      commands: byHand,
    },
    { words: policy },
    {
      words:
        "Do not delete OLM's CRDs to start afresh: that deletes every Subscription and CSV, and stops every operator.",
    },
  ];
}
