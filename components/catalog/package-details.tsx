import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { ExternalLink } from '@/components/ui/external-link';
import { Facts } from '@/components/ui/facts';
import { Empty } from '@/components/ui/query-view';
import { listOf } from '@/lib/base/text/words';
import { detailsOf, type ApiSummary } from '@/lib/features/catalog/details';
import type { PackageView } from '@/lib/features/catalog/package-view';
import { Description } from './description';

/** What the head of the shown channel says of itself. */
export function PackageFacts({ view, channel }: { view: PackageView; channel: string | undefined }): ReactNode {
  const { description, version, modes, provided, required, notes, links } = detailsOf(view, channel);
  const linked = links.map(({ name, url }, index) => (
    <div key={index}>
      <ExternalLink href={url}>{name}</ExternalLink>
    </div>
  ));
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <Card title="Description">
        {description ? (
          <Description markdown={description} />
        ) : view.manifest ? (
          <Empty>The package gives no description.</Empty>
        ) : (
          <p className="text-muted">Unknown: it comes from the PackageManifest, which could not be read.</p>
        )}
      </Card>
      <div className="flex min-w-0 flex-col gap-4">
        <Card title="Details" note={version && `of ${version}`}>
          <Facts
            facts={[
              ['Install modes', modes ? listOf(modes) || 'None' : 'Unknown'],
              ...notes,
              ['Links', linked.length > 0 && linked],
            ]}
          />
        </Card>
        <Apis title="Provided APIs" apis={provided} />
        <Apis title="Required APIs and packages" apis={required} />
      </div>
    </div>
  );
}

function Apis({ title, apis }: { title: string; apis: ApiSummary[] }): ReactNode {
  if (apis.length === 0) return null;
  return (
    <Card title={title} note={apis.length} flush>
      <ul tabIndex={0} aria-label={title} className="max-h-96 divide-y overflow-y-auto -outline-offset-2">
        {apis.map(({ name, qualifier, description }, index) => (
          <li key={index} className="px-4 py-2 wrap-anywhere">
            <span className="mr-2 font-medium">{name}</span>
            <span className="text-xs text-muted">
              <Mono>{qualifier}</Mono>
            </span>
            <p className="line-clamp-2 text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
