import type { ReactNode } from 'react';
import { MARK_LOOKS } from '@/components/graph/chips';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import { nameOf } from '@/lib/catalog/files/file-tree';
import { labelOf } from '@/lib/catalog/labels';
import { findPackage } from '@/lib/catalog/model';
import type { LintReport } from '@/lib/features/lint/lint';
import { describeHeldBack } from '@/lib/features/lint/report';
import { showOnGraph, type Bench } from './bench';
import { LinkButton, LongList, Rows } from './long-list';

type Findings = LintReport['findings'];

const SEVERITY_WORDS = { error: 'Error', warning: 'Warning', info: 'Note' };

/** One row for each kind of fault. Its first case is shown, and the rest open on demand. */
export function FindingList({ bench, findings }: { bench: Bench; findings: Findings }): ReactNode {
  const kinds = [...groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()];
  return (
    <Rows label="Findings" items={kinds}>
      {([first, ...rest]) => (
        <>
          <h3 className="flex flex-wrap items-center gap-2 font-medium">
            <Badge {...MARK_LOOKS[first!.severity]}>{SEVERITY_WORDS[first!.severity]}</Badge>
            {first!.title}
          </h3>
          <Case bench={bench} finding={first!} />
          {rest.length > 0 && (
            <details>
              <summary className="py-1 font-medium text-muted">{countOf(rest.length, 'more case')}</summary>
              <LongList items={rest} page={20}>
                {(shown) => (
                  <div className="flex flex-col divide-y *:py-2">
                    {shown.map((finding, index) => (
                      <Case key={index} bench={bench} finding={finding} />
                    ))}
                  </div>
                )}
              </LongList>
            </details>
          )}
        </>
      )}
    </Rows>
  );
}

function Case({ bench, finding }: { bench: Bench; finding: Findings[number] }): ReactNode {
  const { rule, summary, advice } = finding;
  const { package: name, channel, bundle, file, line } = finding.subject;
  const pkg = findPackage(bench.catalog, name);
  const subject = [!bench.pkg && name, pkg && bundle && labelOf(pkg, bundle)].filter(Boolean).join(' ');
  return (
    <div className="flex flex-col gap-1">
      {((pkg && subject) || channel) && (
        <p>
          {pkg && subject && <LinkButton onClick={() => showOnGraph(bench, pkg.name, bundle)}>{subject}</LinkButton>}{' '}
          {channel && <span className="text-muted">in {channel}</span>}
        </p>
      )}
      <p>
        {summary} <span className="text-muted">{describeHeldBack(finding)}</span>
      </p>
      <p className="text-muted">
        <span className="font-medium">Fix:</span> {advice}
      </p>
      <details className="text-xs text-muted">
        <summary className="py-1">{file ? `${nameOf(file)}:${line}` : 'Details'}</summary>
        {file && (
          <p>
            File <Mono>{`${file}:${line}`}</Mono>
          </p>
        )}
        <p>
          Rule <Mono>{rule}</Mono>
        </p>
      </details>
    </div>
  );
}
