'use client';

import type { ReactNode } from 'react';
import { ExtensionApproval, PlanApproval } from '@/components/approvals/plan-approval';
import { routeReviewPath } from '@/components/approvals/route/path';
import { GoBack } from '@/components/approvals/route/way-back-card';
import { usePackage } from '@/components/catalog/use-package';
import { ExtensionVersionActions, VersionActions } from '@/components/catalog/version-actions';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { Findings } from '@/components/doctor/findings';
import { OperatorGraph } from '@/components/graph/operator-graph';
import { PackageGraph } from '@/components/graph/package-graph';
import { useGraphUrlState } from '@/components/graph/use-graph-url-state';
import { SubscriptionSettings } from '@/components/pins/subscription-settings';
import { UpgradeRuns } from '@/components/pins/upgrade-to-here';
import { RecentMoments } from '@/components/timeline/moments';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import type { ExtensionView } from '@/lib/features/extensions/extension-view';
import type { OperatorView } from '@/lib/features/operators/views';
import { catalogKey } from '@/lib/state/cluster-state';
import { OperatorFacts } from './operator-facts';
import { PlanSteps } from './plan-steps';
import { PlansToComeCard } from './plans-to-come';
import { useOperator } from './use-operators';

export function OperatorSummary(): ReactNode {
  return <QueryView query={useOperator()}>{(view) => <Summary view={view} />}</QueryView>;
}

/** Under either OLM: what is wrong, what waits, where it goes, and then the details. */
function Summary({ view }: { view: OperatorView }): ReactNode {
  const { namespace, name, generation, waitingPlan, hasSubscription } = view.row;
  const address = { namespace: usePathParams<'namespace'>().namespace, name };
  const graphState = useGraphUrlState();
  const extension = useOperation('extension', { name }, { enabled: generation === 'v1' }).data;
  return (
    <>
      <Findings namespace={address.namespace} operator={name} />
      {generation ? <ExtensionApproval name={name} /> : <UpgradeRuns namespace={namespace} subscription={name} />}
      {waitingPlan && (
        <Card title="Waiting for approval">
          <PlanApproval namespace={namespace} name={waitingPlan} />
        </Card>
      )}
      {view.forecast && <PlansToComeCard forecast={view.forecast} />}
      {hasSubscription && (
        <Card flush>
          <OperatorGraph
            namespace={namespace}
            subscription={name}
            actions={(install, bundle) => <VersionActions install={install} bundle={bundle} />}
            {...graphState}
          />
        </Card>
      )}
      {generation && extension && (
        <Card flush>
          {extension.catalog ? (
            <ExtensionGraph view={extension} catalog={extension.catalog} />
          ) : (
            <p className="p-4">{extension.outlook}</p>
          )}
        </Card>
      )}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card title="Details" actions={hasSubscription && <SubscriptionSettings namespace={namespace} name={name} />}>
          <OperatorFacts view={view} extension={generation && extension} />
        </Card>
        <RecentMoments address={address}>
          {(hasSubscription || generation) && <GoBack namespace={address.namespace} subscription={name} />}
          {hasSubscription && <Link href={routeReviewPath(namespace, name)}>Review the route ahead</Link>}
        </RecentMoments>
        {hasSubscription && <PlanSteps view={view} />}
      </div>
    </>
  );
}

function ExtensionGraph({ view, catalog }: { view: ExtensionView; catalog: string }): ReactNode {
  const query = usePackage(clusterCatalogId(catalog), view.filter.packageName);
  const choices = useGraphUrlState();
  const { name } = view.extension.metadata;
  const installs = query.data?.installs.filter(({ generation, subscription }) => generation && subscription === name);
  return (
    <QueryView query={query}>
      {({ pkg, edges }) => (
        <PackageGraph
          pkg={pkg}
          edges={edges}
          generation="v1"
          source={{ catalog: catalogKey(clusterCatalogId(catalog)), installs }}
          {...view.graph}
          {...choices}
          actions={(bundle) => <ExtensionVersionActions name={name} bundle={bundle} />}
        />
      )}
    </QueryView>
  );
}
