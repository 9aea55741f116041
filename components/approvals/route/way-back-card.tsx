'use client';

import clsx from 'clsx';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { BackupButton } from '@/components/backup/backup-button';
import { ChangeButton } from '@/components/changes/change-button';
import { request, useOperation, useApiUrl } from '@/components/data/api';
import { Card } from '@/components/ui/card';
import { TONE_TEXT } from '@/components/ui/tone';
import type { Tone } from '@/lib/base/text/tone';
import { describeWayBack, type WayBack } from '@/lib/features/approvals/way-back';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';

const TONES: Record<WayBack['verdict'], Tone> = { works: 'ok', blocked: 'bad', unknown: 'neutral' };

interface Operator {
  namespace: string;
  subscription: string;
}

export function WayBackCard({ wayBack, namespace, subscription }: { wayBack: WayBack } & Partial<Operator>): ReactNode {
  return (
    <Card title="The way back" note="OLM cannot downgrade" flush>
      <div className="flex flex-col items-start gap-1.5 px-4 py-2 wrap-anywhere">
        <p className={clsx('font-medium', TONE_TEXT[TONES[wayBack.verdict]])}>{describeWayBack(wayBack)}</p>
        {[...wayBack.reasons, ...wayBack.losses].map((line) => (
          <p key={line} className="text-muted">
            {line}
          </p>
        ))}
        {namespace && subscription && <OperatorBackup namespace={namespace} subscription={subscription} />}
      </div>
    </Card>
  );
}

function OperatorBackup({ namespace, subscription }: Operator): ReactNode {
  const url = useApiUrl()('plans/backup', { namespace, name: subscription });
  const [name, besides] =
    namespace === EXTENSION_NAMESPACE
      ? [subscription, 'the ClusterExtension']
      : [`${namespace}-${subscription}`, 'the Subscription'];
  return <BackupButton name={name} besides={besides} read={() => request(url)} />;
}

/** After an upgrade: the button where the old version can return, and otherwise why it cannot. */
export function GoBack({ namespace, subscription: name }: Operator): ReactNode {
  const { to, refusal } = useOperation('plans/way-back', { namespace, name }).data ?? {};
  if (!to) return null;
  return refusal ? (
    <details className="text-muted">
      <summary>It cannot go back to {to.version}.</summary>
      <p className="mt-1 wrap-anywhere">{refusal}</p>
    </details>
  ) : (
    <div className="flex flex-wrap items-center gap-2">
      <ChangeButton small icon={Undo2} operation="changes/go-back" input={{ namespace, name, csv: to.csv }}>
        Go back to {to.version}…
      </ChangeButton>
      <OperatorBackup namespace={namespace} subscription={name} />
    </div>
  );
}
