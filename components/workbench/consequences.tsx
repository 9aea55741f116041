import { CircleCheck } from 'lucide-react';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { operatorPath } from '@/components/data/paths';
import { useNamespaceFilter } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Empty, ErrorNotice, Loading } from '@/components/ui/query-view';
import type { Catalog } from '@/lib/catalog/model';
import type { CatalogDiff } from '@/lib/features/workbench/diff/diff';
import { impactsOnExtensions, type ExtensionImpact } from '@/lib/features/workbench/diff/extensions';
import { describeEffect, describeStuck, groupStranded, verdictOf } from '@/lib/features/workbench/diff/report';
import { stuckAfter, type Stranded } from '@/lib/features/workbench/diff/stranded';
import { impactsOn, type Impact } from '@/lib/features/workbench/diff/subscribers';
import type { CatalogChoice } from '@/lib/features/workbench/views';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { showOnGraph, type Bench } from './bench';
import { LinkButton, Rows } from './long-list';
import { useHasCluster, useNamespaceInputs } from './use-namespace-inputs';

/** The verdict of a comparison. It is green only where the channels are sound too. */
export function StrandedCard({ bench, diff }: { bench: Bench; diff: CatalogDiff }): ReactNode {
  const { catalog, packageName } = bench;
  const stuck = useMemo(() => stuckAfter(diff, catalog, packageName), [diff, catalog, packageName]);
  if (diff.stranded.length + stuck.length === 0) {
    return (
      <Notice tone="ok" title="Nobody is stranded">
        Each version that reached its channel&apos;s head still does.
      </Notice>
    );
  }
  const rows = (label: string, some: Stranded[]): ReactNode => (
    <Rows label={label} items={groupStranded(some)}>
      {({ package: name, channel, versions, reason }) => (
        <>
          <p>
            {!packageName && <LinkButton onClick={() => showOnGraph(bench, name)}>{name}</LinkButton>}{' '}
            <span className="font-medium">{versions}</span> in {channel}
          </p>
          <p className="text-muted">{reason}</p>
        </>
      )}
    </Rows>
  );
  return (
    <Card flush>
      {diff.stranded.length > 0 && (
        <>
          <Notice tone="bad" title={verdictOf(diff, [])} className="rounded-none" />
          {rows('Stranded versions', diff.stranded)}
        </>
      )}
      {stuck.length > 0 && (
        <>
          <Notice tone="warn" title={describeStuck(stuck)} className="rounded-none" />
          {rows('Stuck versions', stuck)}
        </>
      )}
    </Card>
  );
}

/** Where `before` is no CatalogSource, every Subscription to one of its packages is taken to follow it. */
export function SubscriptionsCard({
  source,
  before,
  after,
}: {
  source: CatalogChoice;
  before: Catalog;
  after: Catalog;
}): ReactNode {
  const namespace = useNamespaceFilter();
  const { namespaces, gap, extensions, extensionGap, isLoading, error } = useNamespaceInputs();
  const key = source.origin === 'cluster' ? source.key : undefined;
  const next = useDeferredValue(after);
  const { impacts, assumption } = useMemo(
    () =>
      namespaces
        ? impactsOn(namespaces, { key, contents: before }, next)
        : { impacts: undefined, assumption: undefined },
    [namespaces, key, before, next],
  );
  const extended = useMemo(
    () => impactsOnExtensions(extensions ?? [], { key, contents: before }, next),
    [extensions, key, before, next],
  );
  if (!useHasCluster()) return null;
  const stranded = [...(impacts ?? []), ...extended].filter(({ effect }) => effect === 'stranded').length;
  const count = stranded > 0 && (
    <Badge tone="bad" icon>
      {stranded} stranded
    </Badge>
  );
  return (
    <Card
      flush
      title={extended.length > 0 ? 'Installed operators' : 'Subscriptions'}
      note={`${extended.length > 0 ? 'from' : 'to'} ${key ?? 'any catalog'}${namespace ? `, in ${namespace}` : ''}`}
      actions={count}
    >
      {error && <ErrorNotice error={error} className="m-2" />}
      {isLoading && <Loading />}
      {impacts?.length === 0 && extended.length === 0 && !extensionGap && (
        <Empty icon={CircleCheck}>None would move or be stranded.</Empty>
      )}
      <Rows label="Affected extensions" items={extended}>
        {(impact) => (
          <p>
            <Link href={operatorPath(EXTENSION_NAMESPACE, impact.name)}>ClusterExtension {impact.name}</Link>{' '}
            <Outlook impact={impact} />
          </p>
        )}
      </Rows>
      <Rows label="Affected Subscriptions" items={impacts ?? []}>
        {(impact) => (
          <p>
            <Link href={operatorPath(impact.namespace, impact.name)}>
              {impact.namespace}/{impact.name}
            </Link>{' '}
            <Outlook impact={impact} />
          </p>
        )}
      </Rows>
      {(gap || extensionGap || assumption) && (
        <Notice tone="neutral" className="m-2">
          {gap} {extensionGap} {assumption}
        </Notice>
      )}
    </Card>
  );
}

function Outlook({ impact }: { impact: Impact | ExtensionImpact }): ReactNode {
  return (
    <span className={impact.effect === 'stranded' ? 'font-medium text-bad' : undefined}>{describeEffect(impact)}</span>
  );
}
