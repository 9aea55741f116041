'use client';

import type { ReactNode } from 'react';
import { ApprovalHistory } from '@/components/approvals/approval-history';
import { usePackage } from '@/components/catalog/use-package';
import { usePathParams } from '@/components/data/path-params';
import { packagePath } from '@/components/data/paths';
import { Findings } from '@/components/doctor/findings';
import { PackageGraph } from '@/components/graph/package-graph';
import { useGraphUrlState } from '@/components/graph/use-graph-url-state';
import { InspectionView } from '@/components/objects/inspection-view';
import { useObject } from '@/components/objects/use-object';
import { Age } from '@/components/ui/age';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Facts } from '@/components/ui/facts';
import { Link, ObjectLink } from '@/components/ui/link';
import { QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { idOf, type Condition } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { formatSelector } from '@/lib/base/kube/selectors';
import type { ExtensionView } from '@/lib/features/extensions/views';
import { catalogKey } from '@/lib/state/cluster-state';
import { isCrdSafetyOff } from '@/lib/state/crd-safety';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { useExtension } from './use-extension';
import { ExtensionVersionActions } from './version-actions';
import { WaitingExtensions } from './waiting-extensions';

const CONDITIONS: Column<Condition>[] = [
  { header: 'Condition', cell: ({ type, status }) => `${type}=${status}`, className: 'whitespace-nowrap' },
  { header: 'Reason', cell: ({ reason }) => reason },
  { header: 'Message', cell: ({ message }) => message, className: 'min-w-48 text-muted wrap-anywhere' },
];

export function ExtensionSummary(): ReactNode {
  return <QueryView query={useExtension()}>{(view) => <Summary view={view} />}</QueryView>;
}

function Summary({ view }: { view: ExtensionView }): ReactNode {
  const { metadata, status } = view.extension;
  const conditions = (status?.conditions ?? []).filter(
    (each) => !each.type?.endsWith('Deprecated') || each.status === 'True',
  );
  return (
    <>
      <Findings namespace={EXTENSION_NAMESPACE} operator={metadata.name} />
      <WaitingExtensions only={metadata.name} />
      <Card flush title="What OLM v1 does next" note={view.outlook}>
        {view.catalog && <ExtensionGraph view={view} catalog={view.catalog} />}
      </Card>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card title="Details">
          <ExtensionFacts view={view} />
        </Card>
        <Card flush title="Conditions" note="Installed only says that the manifests were applied">
          <Table label="Conditions" columns={CONDITIONS} rows={conditions} />
        </Card>
        <ApprovalHistory namespace={EXTENSION_NAMESPACE} subscription={metadata.name} />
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

function ExtensionFacts({
  view: { extension, namespace, filter, catalog, approval, window },
}: {
  view: ExtensionView;
}): ReactNode {
  const { packageName = '', version, channels, selector, upgradeConstraintPolicy } = filter;
  const approved = approval && (
    <>
      {approval.version} by {approval.by ?? 'an unknown user'}, <Age of={approval.at} /> ago
      {approval.ticket && ` (${approval.ticket})`}
      {approval.reason && `: ${approval.reason}`}
      {approval.windowOverride && ` · outside the maintenance window: ${approval.windowOverride}`}
    </>
  );
  const skipsCheck = isCrdSafetyOff(extension);
  return (
    <Facts
      facts={[
        [
          'Package',
          catalog ? <Link href={packagePath(clusterCatalogId(catalog), packageName)}>{packageName}</Link> : packageName,
        ],
        ['Catalog', catalog && <ObjectLink id={{ kind: CLUSTER_CATALOGS.kind, name: catalog }} />],
        ['Selector', selector && <Mono>{formatSelector(selector)}</Mono>],
        ['Version', version ? <Mono>{version}</Mono> : 'any'],
        ['Channels', channels?.join(', ') || 'all'],
        ['Upgrade edges', upgradeConstraintPolicy === 'SelfCertified' ? 'Ignored (SelfCertified)' : 'Followed'],
        ['CRD safety check', skipsCheck ? 'Off' : 'On'],
        ['Runs in', namespace],
        ['Installer account', extension.spec?.serviceAccount?.name],
        ['Maintenance window', window.state !== 'none' && window.summary],
        ['Last approved', approved],
        ['ClusterExtension', <ObjectLink key="" id={idOf(extension)} />],
      ]}
    />
  );
}

export function ExtensionYaml(): ReactNode {
  const query = useObject({ kind: CLUSTER_EXTENSIONS.kind, name: usePathParams<'name'>().name });
  return (
    <Card title="YAML">
      <QueryView query={query}>{(view) => <InspectionView view={view} />}</QueryView>
    </Card>
  );
}
