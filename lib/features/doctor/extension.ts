import { evidenceOn } from '@/lib/base/check/finding';
import type { Deployment } from '@/lib/base/kube/builtin';
import type { Condition } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { explainFailure, type FailedResolution } from '@/lib/resolver/v1/explain';
import type { SelectedBundle } from '@/lib/resolver/v1/resolve';
import { INSTALLED_BY_V1, ownedBy } from '@/lib/state/extension-objects';
import { conditionOf, type ExtensionModel } from '@/lib/state/extensions';
import type { DoctorFault } from './check';
import type { CommonFacts, DoctorInput } from './facts';
import { withPredictions, type ExtensionRepair } from './repairs/extension';

export interface DiagnosisInput extends DoctorInput {
  review(model: ExtensionModel, hops: SelectedBundle[]): Promise<ExtensionReview>;
}

export interface ClusterExtensionFacts extends CommonFacts, DiagnosisInput {
  scope: 'inExtension';
  model: ExtensionModel;
  namespace: string;
  /** What OLM v1 reports as its failure. It is empty where there is none. */
  message: string;
  /** The rule that accounts for its failure. */
  cause?: string;
  /** Where that is a failure to resolve, and the catalogs show why. */
  unresolved?: FailedResolution;
}

/** What a check says of an extension. Its subject, and OLM's own message, are added for it. */
export type ExtensionFault = Omit<DoctorFault, 'subject' | 'repairs'> & { repairs?: ExtensionRepair[] };

const RESOLUTION_FAILED = /no bundles found|in multiple catalogs|has a dependency declared|desired version range/;

export function extensionFacts(
  common: CommonFacts,
  { review }: DiagnosisInput,
  model: ExtensionModel,
): ClusterExtensionFacts {
  const { resolution, isObserved, namespace, extension } = model;
  const failure = failureOf(model);
  const message = failure?.message ?? '';
  const facts: ClusterExtensionFacts = { ...common, scope: 'inExtension', review, model, namespace, message };
  if (extension.metadata.deletionTimestamp) return facts;
  if (catalogBlocking(model)) return { ...facts, cause: 'catalog-unreachable' };
  const isAboutResolving = failure ? RESOLUTION_FAILED.test(message) : !isObserved;
  if (isAboutResolving && resolution.outcome === 'failed' && resolution.cause !== 'catalog-unreachable') {
    return {
      ...facts,
      unresolved: resolution,
      cause: resolution.cause === 'invalid-version' ? 'unknown-version' : resolution.cause,
    };
  }
  if (!failure) return facts;
  const worded = common.checks.find(({ extensionMessage }) => extensionMessage?.test(message))?.rule;
  if (!worded && message.includes('no bundles found')) return { ...facts, cause: likeliestFilterFault(model) };
  return { ...facts, cause: worded ?? (failure.reason === 'ProgressDeadlineExceeded' ? 'no-progress' : 'unknown') };
}

/** Older releases may name the cause in `Installed` alone. */
function failureOf({ extension, failure }: ExtensionModel): Condition | undefined {
  const installed = conditionOf(extension, 'Installed');
  const { status, reason, message = '' } = installed ?? {};
  const hasCause = status !== 'True' && reason === 'Failed' && message !== '' && message !== 'No bundle installed';
  if (!failure) return hasCause && !conditionOf(extension, 'Progressing') ? installed : undefined;
  return hasCause && !failure.message?.includes(message)
    ? { ...failure, message: `${failure.message}: ${message}` }
    : failure;
}

function likeliestFilterFault({ installed, filter }: ExtensionModel): string {
  if (installed) return 'no-upgrade-edge';
  return filter.version ? 'unknown-version' : filter.channels?.length ? 'unknown-channel' : 'unknown-package';
}

export async function aboutExtension(
  facts: ClusterExtensionFacts,
  rule: string,
  fault: ExtensionFault,
): Promise<DoctorFault> {
  const { model, message } = facts;
  const { name, namespace, extension } = model;
  const said = message && rule === facts.cause ? [evidenceOn(extension, 'What OLM v1 reports', message)] : [];
  const repairs = (fault.repairs ?? []).map(async (repair) =>
    withPredictions(repair, model, repair.hops?.length ? await facts.review(model, repair.hops) : undefined),
  );
  return {
    subject: { kind: extension.kind, namespace, name },
    destination: { page: 'extension', name },
    ...fault,
    evidence: [...said, ...(fault.evidence ?? [])],
    repairs: await Promise.all(repairs),
  };
}

/** The ClusterCatalog that an extension's message says it cannot read. */
export function catalogBlocking({ failure }: ExtensionModel): string | undefined {
  return /error getting package "[^"]*" from catalog "([^"]+)"/.exec(failure?.message ?? '')?.[1];
}

export function incomingName({ incoming, filter }: ExtensionModel): string {
  return incoming?.bundle.name ?? `The bundle of ${filter.packageName}`;
}

/** That of the bundle which it resolved to. There is none while the catalogs are unread. */
export async function reviewOfIncoming({ model, review }: ClusterExtensionFacts): Promise<ExtensionReview | undefined> {
  return model.resolution.outcome === 'resolved' ? review(model, [model.resolution.choice]) : undefined;
}

export async function deploymentsOfExtension({ read, model }: ClusterExtensionFacts): Promise<Deployment[]> {
  return ownedBy(model.name, (await read(RESOURCES.deployments, { labels: INSTALLED_BY_V1 })).items);
}

/** Without the catalogs there is only OLM's message, which does not say which part of the filter is wrong. */
export function unresolvedFault(
  { model, unresolved }: ClusterExtensionFacts,
  repairsFor: (failed: FailedResolution) => ExtensionRepair[],
  fromMessage?: Pick<ExtensionFault, 'summary' | 'advice'>,
): ExtensionFault[] {
  const { filter, catalogs, installed, resolution } = model;
  if (unresolved) {
    const { summary, advice } = explainFailure(filter, catalogs, installed, unresolved);
    return [{ summary, advice, repairs: repairsFor(unresolved) }];
  }
  const { summary, advice } = fromMessage ?? {
    summary: `OLM v1 finds no bundle of ${filter.packageName}${installed ? ` to go to from ${installed.version}` : ''}. Its message is the same whether the package, the channel or the version is wrong.`,
    advice: 'Compare all three with the catalog.',
  };
  const mayPass = ' The catalogs as olmscope reads them would resolve it, so OLM v1 may succeed at its next try.';
  return [{ summary, advice: advice + (resolution.outcome === 'resolved' ? mayPass : '') }];
}
