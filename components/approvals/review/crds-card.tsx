import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';
import type { CrdReview, FieldChange } from '@/lib/preflight/crds';
import { describeFieldChange, describeImpact, describeVersions } from '@/lib/preflight/words';
import { AtHop, FoldedList, NotChecked, Remark } from './parts';

const LOOKS: Partial<Record<CrdReview['change'], [Tone, string]>> = {
  removed: ['warn', 'Dropped'],
  changed: ['info', 'Changed'],
  added: ['ok', 'Added'],
};
const BREAKING_FIRST: FieldChange['change'][] = ['required', 'retyped', 'removed', 'constrained', 'added'];

export function CrdsCard({
  title,
  crds,
  unread: gap,
}: {
  title: ReactNode;
  crds: CrdReview[];
  unread?: string;
}): ReactNode {
  const having = (wanted: string): CrdReview[] => crds.filter(({ change }) => change === wanted);
  const [unchanged, unread] = [having('unchanged'), having('not-checked')];
  const kinds = (some: CrdReview[]): string => some.map(({ kind, name }) => kind ?? name).join(', ');
  return (
    <Card title={title} note={crds.length > 0 && `${crds.length} in all`} flush>
      <div className="divide-y">
        {crds.length === 0 &&
          (gap ? <NotChecked>Its manifests were not read.</NotChecked> : <Remark>The bundle has no CRD.</Remark>)}
        {unread.length > 0 && <NotChecked>{kinds(unread)}.</NotChecked>}
        <FoldedList
          label="CRDs that change"
          items={Object.keys(LOOKS).flatMap(having)}
          limit={6}
          className="divide-y *:px-4 *:py-2"
        >
          {(crd) => <Crd crd={crd} />}
        </FoldedList>
        {unchanged.length > 0 && (
          <details className="px-4 py-2 text-xs text-muted">
            <summary>{countOf(unchanged.length, 'CRD')} with the same versions and fields</summary>
            <p className="mt-1 wrap-anywhere">{kinds(unchanged)}</p>
          </details>
        )}
      </div>
    </Card>
  );
}

function Crd({ crd }: { crd: CrdReview }): ReactNode {
  const [tone, label] = LOOKS[crd.change]!;
  const rank = ({ change }: FieldChange): number => BREAKING_FIRST.indexOf(change);
  const hasVersions = new Set(crd.fields.map(({ version }) => version)).size > 1;
  const impact = describeImpact(crd);
  return (
    <>
      <div className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
        <Badge tone={tone}>{label}</Badge>
        <span title={crd.name} className="font-semibold">
          {crd.kind ?? crd.name}
        </span>
        <span className="text-xs text-muted">{describeVersions(crd)}</span>
        {crd.fields.length === 0 && <AtHop hop={crd.hop} />}
      </div>
      <FoldedList
        label={`Fields of ${crd.name}`}
        items={crd.fields.toSorted((a, b) => rank(a) - rank(b))}
        limit={5}
        className="mt-1"
      >
        {(field) => (
          <>
            <Mono>{hasVersions ? `${field.version}: ${field.path}` : field.path}</Mono>{' '}
            <span className={field.affected ? 'font-medium text-warn' : 'text-muted'}>
              {describeFieldChange(field)}
            </span>
            <AtHop hop={field.hop} />
          </>
        )}
      </FoldedList>
      {impact && <p className="mt-0.5 text-xs wrap-anywhere text-muted">{impact}</p>}
    </>
  );
}
