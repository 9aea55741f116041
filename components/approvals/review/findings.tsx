import { Check, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { DataLossNotice } from '@/components/backup/data-loss-notice';
import { Notice } from '@/components/ui/notice';
import { bySeverity, type Severity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { Tone } from '@/lib/base/text/tone';
import { countOf, listOf, sayOnce } from '@/lib/base/text/words';
import type { DataLoss } from '@/lib/preflight/data-loss';
import {
  messagesOf,
  notCheckedIn,
  reasonsNotChecked,
  type UpgradeFinding,
  type UpgradeResult,
} from '@/lib/preflight/review';
import { FoldedList } from './parts';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'warn', info: 'neutral' };

type Titled = UpgradeFinding & { title: string };

/** One notice for each rule. A harm that only repeats a loss of data is left to that. */
export function FindingNotices({ findings, dataLoss }: { findings: Titled[]; dataLoss?: DataLoss }): ReactNode {
  const shown = findings.filter(({ causedBy }) => !causedBy).sort(bySeverity);
  return [...groupBy(shown, ({ rule }) => rule)].map(([rule, same]) => {
    if (rule === 'data-loss' && dataLoss) return <DataLossNotice key={rule} dataLoss={dataLoss} />;
    const { title, severity, advice } = same[0]!;
    const raw = same.flatMap(({ evidence }) => evidence.flatMap((each) => each.raw ?? []));
    return (
      <Notice key={rule} tone={TONES[severity]} title={title}>
        <FoldedList label={title} items={same} limit={6}>
          {({ subject, summary, harms }) => (
            <>
              {harms && subject.namespace && <span className="font-medium">{subject.namespace}: </span>}
              {summary}
            </>
          )}
        </FoldedList>
        <p className="mt-1 text-muted">{advice}</p>
        {raw.length > 0 && (
          <details className="mt-1 text-xs text-muted">
            <summary>What Kubernetes said</summary>
            {raw.join(' ')}
          </details>
        )}
      </Notice>
    );
  });
}

/** Each cause once. Advice about flags is for whoever started the server, and not for this page's reader. */
export function Reasons({ reasons }: { reasons: string[] }): ReactNode {
  const sentences = sayOnce(reasons).filter((sentence) => !/ --[a-z]/.test(sentence));
  return (
    <FoldedList label="Reasons" items={sentences} limit={4} className="wrap-anywhere">
      {(sentence) => sentence}
    </FoldedList>
  );
}

/** What the checks found, and then one line each for those that could not look and those that passed. */
export function CheckResults({ checks, dataLoss }: { checks: UpgradeResult[]; dataLoss?: DataLoss }): ReactNode {
  const findings = checks.flatMap(({ title, findings: own }) => own.map((finding) => ({ ...finding, title })));
  const [blind, passed] = [notCheckedIn(checks), checks.filter(({ outcome }) => outcome === 'passes')];
  return (
    <>
      <FindingNotices findings={findings} dataLoss={dataLoss} />
      <div className="flex flex-col gap-1.5 empty:hidden">
        {blind.length > 0 && (
          <details>
            <summary>
              <CircleHelp aria-hidden className="mr-1 inline size-3.5 align-[-2px] text-muted" />
              {countOf(blind.length, 'check')} could not run
            </summary>
            <div className="mt-1 ml-4 flex flex-col gap-1 text-muted">
              <Reasons reasons={reasonsNotChecked(checks)} />
              <p>
                Not ruled out:{' '}
                {listOf(
                  blind.map(({ title }) => title),
                  Infinity,
                )}
                .
              </p>
            </div>
          </details>
        )}
        {passed.length > 0 && (
          <details>
            <summary>
              <Check aria-hidden className="mr-1 inline size-3.5 align-[-2px] text-ok" />
              {countOf(passed.length, 'check')} passed
            </summary>
            <ul className="mt-1 ml-4 flex flex-col gap-0.5 wrap-anywhere text-muted">
              {sayOnce(passed.flatMap((check) => (check.notes.length > 0 ? messagesOf(check) : []))).map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </>
  );
}
