'use client';

import { FastForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { PlanApproval } from '@/components/approvals/plan-approval';
import { useOperation } from '@/components/data/api';
import { extensionReviewPath } from '@/components/data/paths';
import { UpgradeToHere } from '@/components/pins/upgrade-to-here';
import { ButtonLink } from '@/components/ui/button';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { findBundle } from '@/lib/catalog/model';
import type { Install } from '@/lib/features/catalog/installs';
import { usePackage } from './use-package';

/** What can be done about one version on the graph, for one Subscription or extension. */
export function VersionActions({ install, bundle }: { install: Install; bundle: string }): ReactNode {
  const { namespace, subscription, waiting } = install;
  if (install.generation) return <ExtensionVersionActions name={subscription} bundle={bundle} />;
  return (
    <>
      {waiting?.bundle === bundle && <PlanApproval namespace={namespace} name={waiting.plan} />}
      <UpgradeToHere
        namespace={namespace}
        subscription={subscription}
        bundle={bundle}
        isOffered={waiting?.bundle !== bundle}
      />
    </>
  );
}

/** What can be done about one version on the graph, for one extension. */
export function ExtensionVersionActions({ name, bundle }: { name: string; bundle: string }): ReactNode {
  const view = useOperation('extension', { name }).data;
  const pkg = usePackage(view?.catalog ? clusterCatalogId(view.catalog) : undefined, view?.filter.packageName).data
    ?.pkg;
  const version = pkg && findBundle(pkg, bundle)?.version;
  if (!version || !view?.installed || version === view.installed) return null;
  if (!view.reachable.includes(version))
    return <p className="text-xs text-muted">No edges lead here from {view.installed}.</p>;
  return (
    <div>
      <ButtonLink small icon={FastForward} href={extensionReviewPath(name, version)}>
        Upgrade to here
      </ButtonLink>
    </div>
  );
}
