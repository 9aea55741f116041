import { CircleCheck, PencilLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { operatorPath } from '@/components/data/paths';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock, Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import { countOf } from '@/lib/base/text/words';
import type { MirroredPackage, MirrorPlan } from '@/lib/features/mirror/plan';
import { Rows } from './long-list';

export function MirrorPlanCard({ onEdit }: { onEdit: (imageSet: string) => void }): ReactNode {
  const namespace = useNamespaceFilter();
  const query = useOperation('mirror/plan', { namespace });
  return (
    <Card
      flush
      title="What to mirror"
      note={`For each Subscription${namespace ? ` in ${namespace}` : ''} to reach its pin or head`}
    >
      <QueryView query={query}>{(plan) => <Plan plan={plan} onEdit={onEdit} />}</QueryView>
    </Card>
  );
}

function Plan({ plan, onEdit }: { plan: MirrorPlan; onEdit: (imageSet: string) => void }): ReactNode {
  const { images, packages, missing, imageSet, notes } = plan;
  const [format = 'packages', setFormat] = useUrlParam('format');
  const labels = {
    packages: countOf(packages.length, 'package'),
    list: countOf(images.length, 'image'),
    imageset: 'Image set',
  };
  const tabs = Object.entries(labels).map(([name, label]) => ({
    label,
    current: name === format,
    onSelect: () => setFormat(name),
  }));
  return (
    <>
      {missing.length > 0 && (
        <Notice
          tone="warn"
          className="m-3"
          title={`${countOf(missing.length, 'Subscription has', 'Subscriptions have')} no known route`}
        >
          <ul aria-label="Missing routes" tabIndex={0} className="max-h-48 space-y-1 overflow-y-auto">
            {missing.map(({ namespace, subscription, reason }) => (
              <li key={`${namespace}/${subscription}`}>
                <Link href={operatorPath(namespace, subscription)}>
                  {namespace}/{subscription}
                </Link>
                : {reason}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="neutral" className="m-3">
          {note}
        </Notice>
      ))}
      {!imageSet && missing.length === 0 && (
        <Empty icon={CircleCheck}>There is no Subscription, so nothing needs a mirror.</Empty>
      )}
      {imageSet && (
        <>
          <div className="px-3 pt-1">
            <Tabs label="Form of the plan" tabs={tabs} />
          </div>
          {format === 'list' ? (
            <div className="p-3">
              {images.length > 0 ? (
                <CodeBlock label="the images" text={images.join('\n')} className="max-h-96" />
              ) : (
                <Empty>OLM has no hop to take.</Empty>
              )}
            </div>
          ) : format === 'imageset' ? (
            <div className="flex flex-col items-start gap-2 p-3 *:first:w-full">
              <CodeBlock label="the image set" text={imageSet} className="max-h-96" />
              <Button small icon={PencilLine} onClick={() => onEdit(imageSet)}>
                Edit and check it
              </Button>
            </div>
          ) : (
            <Rows label="Packages to mirror" items={packages}>
              {(pkg) => <PackageRow pkg={pkg} />}
            </Rows>
          )}
        </>
      )}
    </>
  );
}

function PackageRow({ pkg: { name, catalog, channels, bundles } }: { pkg: MirroredPackage }): ReactNode {
  return (
    <>
      <p className="flex flex-wrap justify-between gap-x-3">
        <span>
          <span className="font-medium">{name}</span> <span className="text-muted">from {catalog}</span>
        </span>
        <span className="text-muted">
          {bundles.length > 0 ? `${countOf(bundles.length, 'bundle')} to install` : 'nothing to install'}
        </span>
      </p>
      {channels.map(({ name: channel, minVersion, maxVersion }) => (
        <p key={channel} className="text-muted">
          {channel}: <Mono>{[...new Set([minVersion, maxVersion])].join(' to ') || 'its head'}</Mono>
        </p>
      ))}
    </>
  );
}
