import { isFailure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Expectation, ExpectationOf, SeenOutcome } from '@/lib/changes/expectation';
import {
  observeCondition,
  observeGone,
  observeOperatorGone,
  observeOperatorRuns,
  observePlanWaits,
  type NamespaceObjects,
} from '@/lib/changes/observe';
import type { Session } from '@/server/session/session';
import type { Cluster } from '@/server/sources/cluster';
import { findLive } from './find-live';
import { observeCatalog } from './observe-catalog';

/** What only a feature can judge. */
export type FeatureObservers = {
  [Kind in 'problem-gone' | 'extension-runs']: (
    session: Session,
    expected: ExpectationOf<Kind>,
  ) => Promise<SeenOutcome>;
};

/** Asks the API server and not the cache, which just after a write can still show the old operator as healthy. */
export function observeOutcome(
  session: Session,
  expectations: Expectation[],
  features: FeatureObservers,
): Promise<SeenOutcome[]> {
  const { cluster } = session;
  const namespaces = new Map<string, Promise<NamespaceObjects>>();
  const objectsIn = (namespace: string): Promise<NamespaceObjects> => {
    if (!namespaces.has(namespace)) namespaces.set(namespace, readNamespaceObjects(cluster, namespace));
    return namespaces.get(namespace)!;
  };

  async function observe(expected: Expectation): Promise<SeenOutcome> {
    switch (expected.kind) {
      case 'operator-runs':
        return observeOperatorRuns(await objectsIn(expected.namespace), expected);
      case 'plan-waits':
        return observePlanWaits(await objectsIn(expected.namespace), expected);
      case 'operator-gone':
        return observeOperatorGone(await objectsIn(expected.namespace), expected);
      case 'catalog-ready':
        return observeCatalog(cluster, expected);
      case 'gone':
        return observeGone(await findLive(cluster, expected.target), expected.uid);
      case 'condition':
        return observeCondition(await findLive(cluster, expected.target), expected.condition);
      case 'problem-gone':
        return features[expected.kind](session, expected);
      case 'extension-runs':
        return features[expected.kind](session, expected);
    }
  }

  const unknown = (error: unknown): SeenOutcome => {
    if (!isFailure(error)) throw error;
    return { status: 'unknown', happened: `It cannot be checked. ${error.message}` };
  };
  return Promise.all(expectations.map((expected) => observe(expected).catch(unknown)));
}

export async function readNamespaceObjects(cluster: Cluster, namespace: string): Promise<NamespaceObjects> {
  const originals = { matchExpressions: [{ key: 'olm.copiedFrom', operator: 'DoesNotExist' }] };
  const [subscriptions, csvs, plans] = await Promise.all([
    cluster.list(RESOURCES.subscriptions, { namespace }),
    cluster.list(RESOURCES.csvs, { namespace, labels: originals }),
    cluster.list(RESOURCES.installPlans, { namespace }),
  ]);
  return { subscriptions: subscriptions.items, csvs: csvs.items, plans: plans.items };
}
