'use client';

import { ArrowRightLeft } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { BriefLines } from '@/components/changes/brief';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { operatorPath } from '@/components/data/paths';
import { useHref } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import type { Tone } from '@/lib/base/text/tone';
import type { MoveView } from '@/lib/features/move/move';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';

const LOOKS: Record<MoveView['verdict'], { tone: Tone; title: string }> = {
  ready: { tone: 'ok', title: 'It can move to OLM v1' },
  blocked: { tone: 'warn', title: 'It cannot move to OLM v1' },
  unknown: { tone: 'neutral', title: 'Whether it can move to OLM v1 is unknown' },
};

export function MoveTab(): ReactNode {
  return (
    <QueryView query={useOperation('operator/move', usePathParams<'namespace' | 'name'>())}>
      {(view) => <Move view={view} />}
    </QueryView>
  );
}

function Move({ view }: { view: MoveView }): ReactNode {
  const { namespace, name, verdict, reasons, warnings, nextUpgrade, brief, differences, extension, isUnfinished } =
    view;
  const router = useRouter();
  const page = useHref()(operatorPath(EXTENSION_NAMESPACE, extension));
  const action = verdict === 'ready' && (
    <ChangeButton
      variant="primary"
      icon={ArrowRightLeft}
      operation="changes/move-to-v1"
      input={{ namespace, name }}
      onApplied={() => router.push(page)}
    >
      {isUnfinished ? 'Finish the move…' : 'Move to v1…'}
    </ChangeButton>
  );
  const look = isUnfinished
    ? { tone: 'bad' as const, title: 'Its move to OLM v1 stopped part of the way' }
    : verdict === 'ready' && nextUpgrade?.outcome === 'refused'
      ? { tone: 'warn' as const, title: `It can move, but OLM v1 would then refuse ${nextUpgrade.version}` }
      : LOOKS[verdict];
  return (
    <>
      <Notice {...look} action={action}>
        {verdict === 'ready' && `It becomes ClusterExtension ${extension}.`}
        <Sentences label="Reasons" items={[...reasons, ...warnings]} />
      </Notice>
      {brief && (
        <Card>
          <BriefLines brief={brief} />
          <details className="mt-3 border-t pt-3">
            <summary className="mb-1 cursor-pointer font-medium marker:text-muted">
              What is different under OLM v1
            </summary>
            <Sentences label="Differences" items={differences} />
          </details>
        </Card>
      )}
    </>
  );
}

function Sentences({ label, items }: { label: string; items: string[] }): ReactNode {
  return (
    <ul aria-label={label} className="flex list-disc flex-col gap-1 pl-5 empty:hidden">
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
