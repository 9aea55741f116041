'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useUrlParam } from '@/components/data/url-state';
import { InspectionView } from '@/components/objects/inspection-view';
import { Mono } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Select } from '@/components/ui/form';
import { ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import type { MapNode, MapObject } from '@/lib/features/object-map/object-map';
import { memberKey } from '@/lib/state/operator-objects/member';
import { PARTS } from '@/lib/state/operator-objects/parts';
import { HealthBadge } from './health-badge';

export function PartDialog({ node, onClose }: { node: MapNode; onClose: () => void }): ReactNode {
  const [picked, pick] = useUrlParam('object');
  const { objects, unread, part } = node;
  const shown = objects.find((object) => memberKey(object) === picked) ?? objects[0];
  return (
    <Dialog wide title={PARTS[part].title} onClose={onClose}>
      <p>{PARTS[part].sentence}</p>
      {unread && <Notice tone="neutral">Some may be missing here. {unread}</Notice>}
      {objects.length > 1 && (
        <Select aria-label="Object" value={memberKey(shown!)} onChange={({ target }) => pick(target.value)}>
          {objects.map((object) => (
            <option key={memberKey(object)} value={memberKey(object)}>
              {object.kind} {object.name}
              {object.namespace && ` in ${object.namespace}`}
            </option>
          ))}
        </Select>
      )}
      {shown ? <Member object={shown} /> : !unread && <Empty>There is none.</Empty>}
    </Dialog>
  );
}

function Member({ object }: { object: MapObject }): ReactNode {
  const operator = usePathParams<'namespace' | 'name'>();
  const query = useOperation('operator/map/object', { ...operator, member: memberKey(object) });
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 font-medium">
        <ObjectLink id={object} withKind />
        <HealthBadge health={object.health} />
      </div>
      <ul aria-label="Relations" className="list-disc pl-5 empty:hidden">
        {object.relations.map(({ other, evidence, on }, index) => (
          <li key={index}>
            {on === 'this' ? 'Names ' : 'Named by '}
            <ObjectLink id={other} withKind /> in <Mono>{evidence}</Mono>
          </li>
        ))}
      </ul>
      <QueryView query={query}>{(view) => <InspectionView view={view} />}</QueryView>
    </>
  );
}
