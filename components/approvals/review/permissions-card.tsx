import { Minus, Plus, ShieldAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { DANGERS } from '@/lib/preflight/dangers';
import { rowsOf, type GrantRow } from '@/lib/preflight/grant-rows';
import { OPERATOR } from '@/lib/preflight/held-rules';
import type { PermissionReview } from '@/lib/preflight/permissions';
import { AtHop, FoldedList, NotChecked, Remark } from './parts';

const LIST = 'flex flex-col gap-2 px-4 py-2';

export function PermissionsCard({
  title,
  permissions,
}: {
  title: ReactNode;
  permissions: PermissionReview;
}): ReactNode {
  const { gained, lost, notChecked } = permissions;
  const [gainedRows, lostRows] = useMemo(() => [rowsOf(gained), rowsOf(lost)], [gained, lost]);
  const hasChanges = gained.length + lost.length > 0;
  return (
    <Card title={title} note={hasChanges && `${gained.length} gained, ${lost.length} lost`} flush>
      <div className="divide-y">
        {notChecked.length > 0 && <NotChecked>Some roles could not be compared, so there may be more.</NotChecked>}
        {!hasChanges && notChecked.length === 0 && <Remark>No change in what the operator or its roles may do.</Remark>}
        <FoldedList label="Gained" items={gainedRows} limit={8} className={LIST}>
          {(row) => <Grant row={row} isGained />}
        </FoldedList>
        <FoldedList label="Lost" items={lostRows} limit={4} className={LIST}>
          {(row) => <Grant row={row} isGained={false} />}
        </FoldedList>
      </div>
    </Card>
  );
}

function Grant({ row, isGained }: { row: GrantRow; isGained: boolean }): ReactNode {
  const { resources, group, verbs, resourceNames, where, holder, dangers, hop } = row;
  const Sign = isGained ? Plus : Minus;
  return (
    <div className="flex gap-1.5">
      <Sign aria-hidden className={`mt-0.5 size-3.5 shrink-0 ${isGained ? 'text-warn' : 'text-muted'}`} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <Mono>{verbs.join(', ')}</Mono> <span className="text-muted">on</span>{' '}
        <span className="font-semibold">
          <Mono>{resources.join(', ')}</Mono>
        </span>
        <div className="text-xs text-muted">
          {[
            `${isGained ? 'Gained' : 'Lost'} ${where}`,
            group === null ? 'a URL' : `${group || 'core'} group`,
            resourceNames && `only ${resourceNames.join(', ')}`,
            holder !== OPERATOR && `for ${holder}`,
          ]
            .filter(Boolean)
            .join(' · ')}
          <AtHop hop={hop} />
        </div>
      </div>
      {isGained && (
        <div className="flex max-w-40 flex-wrap content-start justify-end gap-1">
          {dangers.map((danger) => (
            <Badge key={danger} tone="bad" icon={ShieldAlert} title={DANGERS[danger]}>
              {danger}
            </Badge>
          ))}
        </div>
      )}
    </div>
  );
}
