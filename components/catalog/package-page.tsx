'use client';

import { Download, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePathParams } from '@/components/data/path-params';
import { extensionPath, installPath, operatorPath } from '@/components/data/paths';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import { PackageGraph } from '@/components/graph/package-graph';
import { useGraphUrlState } from '@/components/graph/use-graph-url-state';
import { CatalogGenerationBadge } from '@/components/operators/generation';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { countOf } from '@/lib/base/text/words';
import { findChannel, findEntry } from '@/lib/catalog/model';
import { listingOf } from '@/lib/features/catalog/listing';
import { MAX_FILES_NAMED } from '@/lib/features/catalog/package-view';
import { selectionOf } from '@/lib/features/graph/scene';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { CommunityNotice } from './community-notice';
import { PackageFacts } from './package-details';
import { PackageIcon } from './package-icon';
import { TemplateNotice } from './template-notice';
import { usePackage, type LivePackage } from './use-package';
import { VersionActions } from './version-actions';

const TRAIL = [{ label: 'Catalog', href: '/catalog' }];
/** Each install asks the server for its own route, so a long list waits for the namespace filter. */
const MAX_INSTALLS_OFFERED = 5;

export function PackagePage(): ReactNode {
  const path = usePathParams<'namespace' | 'catalog' | 'package'>();
  const catalog = { namespace: path.namespace, name: path.catalog };
  const query = usePackage(catalog, path.package, useUrlParam('release')[0]);
  return (
    <>
      {!query.data && <PageHeader title={path.package} trail={TRAIL} />}
      <QueryView query={query}>{(view) => <Package view={view} catalog={catalog} />}</QueryView>
    </>
  );
}

function Package({ view, catalog }: { view: LivePackage; catalog: CatalogId }): ReactNode {
  const { pkg, edges, manifest, markers, unread, template, releaseFault } = view;
  const listing = manifest && listingOf(manifest);
  const { choices, onChoose } = useGraphUrlState();
  const namespace = useNamespaceFilter();
  const hasCluster = useShell().data?.info.kind !== 'catalogs';
  const installs = view.installs.filter((install) => !namespace || install.namespace === namespace);
  const workbench = new URLSearchParams({ catalog: catalogKey(catalog), package: pkg.name });
  if (template?.release) workbench.set('release', template.release);

  const channelHolding = (bundle: string): string | undefined =>
    [findChannel(pkg, choices.channel), findChannel(pkg, pkg.defaultChannel), ...pkg.channels].find(
      (channel) => channel && findEntry(channel, bundle),
    )?.name;
  const selected = choices.version ? selectionOf({ pkg, strangers: new Map() }, choices.version.trim()) : undefined;
  const selectedIn = selected && channelHolding(selected.name);
  const actions = (bundle: string): ReactNode => (
    <>
      {installs.slice(0, MAX_INSTALLS_OFFERED).map((install) => (
        <div key={`${install.namespace}/${install.subscription}`} className="flex flex-col gap-1.5">
          <Link
            href={
              install.generation
                ? extensionPath(install.subscription)
                : operatorPath(install.namespace, install.subscription)
            }
            className="link self-start text-xs"
          >
            {install.generation ? `Extension ${install.subscription}` : `Subscribed in ${install.namespace}`}
          </Link>
          <VersionActions install={install} bundle={bundle} />
        </div>
      ))}
      {installs.length > MAX_INSTALLS_OFFERED && (
        <p className="text-xs text-muted">Choose a namespace in the header to act on the other installs.</p>
      )}
      {channelHolding(bundle) && (
        <div>
          <ButtonLink
            small
            icon={Download}
            href={installPath(catalog, pkg.name, { channel: channelHolding(bundle), version: bundle })}
          >
            Install this version
          </ButtonLink>
        </div>
      )}
    </>
  );

  return (
    <>
      <PageHeader
        title={listing?.title ?? pkg.name}
        trail={TRAIL}
        icon={<PackageIcon catalog={catalog} name={pkg.name} />}
        badges={
          <>
            <Badge title={catalogKey(catalog)}>{listing?.catalogLabel ?? catalog.name}</Badge>
            <CatalogGenerationBadge catalog={catalog} />
          </>
        }
        actions={
          <>
            <ButtonLink icon={GitCompareArrows} href={`/workbench?${workbench}`}>
              Open in the workbench
            </ButtonLink>
            {hasCluster && (
              <ButtonLink
                variant="primary"
                icon={Download}
                href={installPath(catalog, pkg.name, {
                  channel: selectedIn ?? choices.channel,
                  version: selectedIn && selected.name,
                })}
              >
                Install{selectedIn && ` ${selected.version}`}
              </ButtonLink>
            )}
          </>
        }
      >
        <span className="line-clamp-2 wrap-anywhere">
          {[pkg.name, listing?.provider, listing?.summary].filter(Boolean).join(' · ')}
        </span>
      </PageHeader>
      <TemplateNotice templates={template && [template]} releaseFault={releaseFault} />
      {pkg.deprecation !== undefined && (
        <Notice tone="warn" title="This package is deprecated">
          {pkg.deprecation}
        </Notice>
      )}
      {unread && unread.own.length > 0 && (
        <Notice tone="warn" title="Versions or edges may be missing, because part of the catalog could not be read">
          {unread.own.slice(0, MAX_FILES_NAMED).map((file) => (
            <p key={file}>{file}</p>
          ))}
        </Notice>
      )}
      {unread?.own.length === 0 && (
        <Notice tone="neutral">
          {countOf(unread.others, 'part')} of the catalog could not be read, outside this package.
        </Notice>
      )}
      <Card flush>
        <PackageGraph
          pkg={pkg}
          edges={edges}
          markers={markers}
          generation={catalog.namespace === CLUSTER_CATALOG_NAMESPACE ? 'v1' : 'v0'}
          actions={hasCluster ? actions : undefined}
          source={{ catalog: catalogKey(catalog), release: template?.release, installs: view.installs }}
          choices={choices}
          onChoose={onChoose}
        />
      </Card>
      {listing?.community && <CommunityNotice />}
      <PackageFacts view={view} channel={choices.channel} />
    </>
  );
}
