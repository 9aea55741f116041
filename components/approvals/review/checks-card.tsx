import { Check as Tick } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { messagesOf, type UpgradeResult as Check } from '@/lib/preflight/review';
import { labelOf } from '@/lib/preflight/words';

export function ChecksCard({ title, checks }: { title: ReactNode; checks: Check[] }): ReactNode {
  const withOutcome = (wanted: Check['outcome']): Check[] => checks.filter(({ outcome }) => outcome === wanted);
  const passed = withOutcome('passes');
  return (
    <Card title={title} note={`${passed.length} of ${checks.length} checks passed`} flush>
      <div className="divide-y">
        {[...withOutcome('fails'), ...withOutcome('not-checked')].map((check) => (
          <div key={check.rule} className="px-4 py-2">
            <Badge tone={check.outcome === 'fails' ? 'bad' : 'neutral'} icon>
              {labelOf(check)}
            </Badge>{' '}
            <Mono>{check.rule}</Mono>
            <p className={check.outcome === 'fails' ? 'mt-1 wrap-anywhere' : 'mt-1 text-xs wrap-anywhere text-muted'}>
              {messagesOf(check).join(' ')}
            </p>
          </div>
        ))}
        {passed.length > 0 && (
          <details className="group px-4 py-2">
            <summary className="text-xs text-muted">
              <span className="font-medium text-ok">Passed</span>
              <span className="group-open:hidden">: {passed.map(({ rule }) => rule).join(', ')}</span>
            </summary>
            <ul className="mt-1.5 flex flex-col gap-1">
              {passed.map((check) => (
                <li key={check.rule} className="flex gap-1.5">
                  <Tick aria-hidden className="mt-0.5 size-3.5 shrink-0 text-ok" />
                  <span>
                    <Mono>{check.rule}</Mono> <span className="text-muted">{messagesOf(check).join(' ')}</span>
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
