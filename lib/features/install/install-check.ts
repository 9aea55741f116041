import { checksOf } from '@/lib/base/check/check';
import type { Subject } from '@/lib/base/check/finding';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import type { CrdOwnership } from '@/lib/state/crd-ownership';
import type { InstallDraft } from './draft';
import type { InstallForecast } from './forecast';
import type { InstallRequest } from './request';
import { selectionFor, type InstallSelection } from './selection';

export interface Surroundings {
  namespace: 'absent' | 'present' | 'terminating';
  /** Absent where it does not exist, or may not be read. */
  namespaceObject?: KubeObject;
  /** Those of the namespaces to watch that are known not to exist. */
  missingTargets: string[];
  kubernetesVersion?: string;
}

/** An install under OLM v0, and the namespace that it goes into. */
export interface InstallFacts {
  state: ClusterState;
  request: InstallRequest;
  draft: InstallDraft;
  around: Surroundings;
  /** Absent while the namespace itself has a fault, which the resolver and the bundles would only repeat in other words. */
  ahead?: InstallForecast;
  /** Who has a claim on the CRDs that it would write. */
  owners?: { obstacles: string[]; crds: CrdOwnership[] };
  mayApprove?: boolean;
}

export const installCheck = checksOf<InstallFacts>();

export function subjectOf({ namespace, selection }: InstallDraft): Subject {
  return { namespace, package: selection.packageName };
}

export const namesOf = (objects: KubeObject[]): string => listOf(objects.map(({ metadata }) => metadata.name));

export function existingSubscription({ state, draft }: InstallFacts): Subscription | undefined {
  return inNamespace(state.subscriptions, draft.namespace).find(
    ({ spec }) => spec?.name === draft.selection.packageName,
  );
}

export interface ArrivingBundle extends InstallSelection {
  /** Its name, as a sentence begins with it. */
  label: string;
  isDependency: boolean;
  subject: Subject;
}

/** The operator and all that comes with it get the same checks, from what the catalog says of each. */
export function arrivingBundles({ state, draft, ahead }: InstallFacts): ArrivingBundle[] {
  if (!ahead) return [];
  const { plans, possible } = ahead;
  const companions = [...(plans[0]?.caused ?? []), ...(plans.length <= 1 ? possible : [])]
    .filter(({ bundle }) => bundle !== draft.selection.version.name)
    .map(({ catalog, package: name, channel, bundle }) =>
      selectionFor(state, { catalog, package: name, channel, version: bundle }),
    );
  return [draft.selection, ...companions].map((selection, index) => {
    const { name } = selection.version;
    const subject = { package: selection.packageName, bundle: name };
    return { ...selection, label: index > 0 ? `Its dependency ${name}` : name, isDependency: index > 0, subject };
  });
}
