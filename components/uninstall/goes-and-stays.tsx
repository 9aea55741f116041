'use client';

import type { ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import type { ObjectId } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import type { UninstallView } from '@/lib/features/uninstall/views';

const MAX_LISTED = 60;

export function GoesAndStays({
  view: { goes, stays, apis, unread, removal, survival, forecast },
}: {
  view: UninstallView;
}): ReactNode {
  const [shown, show] = useUrlParam('objects');
  const rows = (groups: UninstallView['goes']): ReactNode =>
    groups
      .toSorted((a, b) => Number(b.part.endsWith('apis')) - Number(a.part.endsWith('apis')))
      .map(({ part, title, objects }) => <Group key={part} title={title} objects={objects} count={objects.length} />);
  const resources = apis.map(({ crd, kind, managed, total, examples }) => {
    const count = removal.crds ? total : managed;
    return count ? <Group key={crd} title={`${kind} resources`} objects={examples} count={count} /> : null;
  });
  const uncounted = apis.filter(({ managed }) => managed === undefined).map(({ kind }) => kind);
  const stops = survival.length === 0;
  return (
    <details open={Boolean(shown)} className="space-y-4">
      <summary
        className="cursor-pointer font-medium marker:text-muted"
        onClick={(event) => {
          event.preventDefault();
          show(shown ? undefined : 'all');
        }}
      >
        Each object that goes or stays
      </summary>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card flush title="What goes" note={stops && 'The operator stops'}>
          <ul className="divide-y">
            {removal.operands && resources}
            {rows(goes)}
          </ul>
        </Card>
        <Card
          flush
          title="What stays"
          note={stops && !removal.operands && 'This operator no longer manages its custom resources'}
        >
          <ul className="divide-y">
            {!removal.operands && resources}
            {uncounted.length > 0 && (
              <li className="px-4 py-1.5 text-muted" title={uncounted.join(', ')}>
                Any resources of {listOf(uncounted, 3)}, which could not be listed
              </li>
            )}
            {rows(stays)}
          </ul>
        </Card>
      </div>
      {unread.length > 0 && (
        <Notice tone="neutral">
          These kinds could not be read, and are in neither list: {listOf(unread, Infinity)}.
        </Notice>
      )}
      {forecast && (
        <Card title="What OLM does next">
          <p className="wrap-anywhere">{forecast}</p>
        </Card>
      )}
    </details>
  );
}

function Group({ title, objects, count }: { title: string; objects: ObjectId[]; count: number }): ReactNode {
  const listed = objects.slice(0, MAX_LISTED);
  return (
    <li>
      <details className="group">
        <summary className="cursor-pointer truncate px-4 py-1.5 -outline-offset-2 marker:text-muted hover:bg-canvas">
          <span className="font-medium">{title}</span>{' '}
          <span className="text-muted">{count === 1 ? objects[0]?.name : count}</span>
        </summary>
        <ul className="flex flex-col gap-0.5 pr-4 pb-2 pl-8 text-xs">
          {listed.map((id) => (
            <li key={JSON.stringify(id)}>
              <ObjectLink id={id} withKind /> {id.namespace && <span className="text-muted">in {id.namespace}</span>}
            </li>
          ))}
          {count > listed.length && <li className="text-muted">and {count - listed.length} more</li>}
        </ul>
      </details>
    </li>
  );
}
