import type { ReactNode } from 'react';
import { packagePath } from '@/components/data/paths';
import { CatalogGenerationBadge } from '@/components/operators/generation';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import type { PackageListing } from '@/lib/features/catalog/search';
import { PackageIcon } from './package-icon';

export function PackageCard({ card }: { card: PackageListing }): ReactNode {
  const { catalog, name, title, provider, summary, version, installedIn, deprecation } = card;
  return (
    <li className="relative flex min-w-0 flex-col gap-2 rounded-lg border bg-surface p-3 hover:border-accent">
      <div className="flex items-center gap-2.5">
        <PackageIcon catalog={catalog} name={name} />
        <div className="min-w-0">
          <Link
            href={packagePath(catalog, name)}
            title={name}
            className="block truncate font-semibold after:absolute after:inset-0"
          >
            {title}
          </Link>
          <div className="truncate text-xs text-muted">{provider ?? name}</div>
        </div>
      </div>
      <p className="line-clamp-2 min-h-9 text-muted wrap-anywhere">{summary}</p>
      <div className="mt-auto flex flex-wrap items-center gap-1">
        <Badge>{card.catalogLabel}</Badge>
        <CatalogGenerationBadge catalog={catalog} />
        {installedIn.length > 0 && (
          <Badge tone="accent">
            {catalog.namespace === CLUSTER_CATALOG_NAMESPACE ? 'Installed' : 'Subscribed'} in {listOf(installedIn, 2)}
          </Badge>
        )}
        {card.fitsNoNode && (
          <Badge
            tone="warn"
            icon
            title="Its labels name no node's system and architecture. With none, OLM assumes linux/amd64."
          >
            For other platforms
          </Badge>
        )}
        {deprecation !== undefined && (
          <Badge tone="warn" icon>
            Deprecated
          </Badge>
        )}
        <span className="ml-auto text-xs text-muted">
          <Mono>{version}</Mono>
        </span>
      </div>
    </li>
  );
}
