'use client';

import { FastForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePackage } from '@/components/catalog/use-package';
import { useOperation } from '@/components/data/api';
import { ButtonLink } from '@/components/ui/button';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { findBundle } from '@/lib/catalog/model';
import { extensionReviewPath } from './use-extension';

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
</ButtonLink></div>
  );
}
