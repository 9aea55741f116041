import { Check as Tick } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { titleOfDataLoss } from '@/lib/preflight/data-loss';
import type { Cause, ExtensionCause } from '@/lib/preflight/predictions/causes';
import type { Check as CheckOf } from '@/lib/preflight/predictions/predict';
import { labelOf } from '@/lib/preflight/words';

type Check = CheckOf<Cause | ExtensionCause>;

export function ChecksCard({ title, checks }: { title: ReactNode; checks: Check[] }): ReactNode {
  const withOutcome = (wanted: Check['outcome']): Check[] => checks.filter(({ outcome }) => outcome === wanted);
  const passed = withOutcome('passes');
  return (
    <Card title={title} note={`${passed.length} of ${checks.length} checks passed`} flush>
      <div className="divide-y">
        {[...withOutcome('fails'), ...withOutcome('not-checked')].map(({ cause, outcome, messages, dataLoss }) => (
          <div key={cause} className="px-4 py-2">
            <Badge tone={outcome === 'fails' ? 'bad' : 'neutral'} icon>
              {labelOf({ cause, outcome })}
            </Badge>{' '}
            <Mono>{cause}</Mono>
            <p className={outcome === 'fails' ? 'mt-1 wrap-anywhere' : 'mt-1 text-xs wrap-anywhere text-muted'}>
              {dataLoss?.losses.length ? `${titleOfDataLoss(dataLoss)}, as listed above.` : messages.join(' ')}
            </p>
          </div>
        ))}
        {passed.length > 0 && (
          <details className="group px-4 py-2">
            <summary className="text-xs text-muted">
              <span className="font-medium text-ok">Passed</span>
              <span className="group-open:hidden">: {passed.map(({ cause }) => cause).join(', ')}</span>
            </summary>
            <ul className="mt-1.5 flex flex-col gap-1">
              {passed.map(({ cause, messages }) => (
                <li key={cause} className="flex gap-1.5">
                  <Tick aria-hidden className="mt-0.5 size-3.5 shrink-0 text-ok" />
                  <span>
                    <Mono>{cause}</Mono> <span className="text-muted">{messages.join(' ')}</span>
                  </span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </Card>
  );
}
