import { ArrowRightLeft, Equal, GitCompareArrows } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { MARK_LOOKS } from '@/components/graph/chips';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Empty } from '@/components/ui/query-view';
import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import { findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { comparable, describeLeftOut, diffCatalogs } from '@/lib/features/workbench/diff/diff';
import { describeDifferences, type DiffLine } from '@/lib/features/workbench/diff/report';
import { changeMarks } from '@/lib/features/workbench/marks';
import type { CatalogChoice } from '@/lib/features/workbench/views';
import { showOnGraph, type Bench } from './bench';
import { BesideGraph } from './beside-graph';
import { CatalogSelect, CatalogStatus } from './catalog-select';
import { StrandedCard, SubscriptionsCard } from './consequences';
import { LinkButton, LongList, Rows } from './long-list';
import { readyCatalog, useCatalogChoices, useCatalogs } from './use-catalogs';

const MOST_LINES = 6;

export function CompareTool({ bench }: { bench: Bench }): ReactNode {
  const [key = '', setKey] = useUrlParam('old');
  const { choices } = useCatalogChoices();
  const source = choices.find((choice) => choice.key === key);
  const [contents] = useCatalogs(key);
  const old = readyCatalog(contents);
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        What changes from
        <CatalogSelect
          aria-label="Old catalog"
          choices={choices}
          value={key}
          onChange={({ target }) => setKey(target.value)}
        />
        to <span className="font-medium">{bench.choice.label}</span>
        <Button
          variant="quiet"
          icon={ArrowRightLeft}
          disabled={!key}
          onClick={() => setUrlParams({ catalog: key, old: bench.choice.key })}
        >
          Swap
        </Button>
      </div>
      {contents && <CatalogStatus contents={contents} />}
      {old && source && <Comparison bench={bench} source={source} old={old} />}
      {!key && (
        <Card>
          <Empty icon={GitCompareArrows}>
            Choose the catalog that people use today. To compare files, drop the old ones first.
          </Empty>
        </Card>
      )}
    </>
  );
}

/** A package that came or went is drawn against an empty one. */
function sidesOf(before?: CatalogPackage, pkg?: CatalogPackage): { before?: CatalogPackage; pkg?: CatalogPackage } {
  const known = pkg ?? before;
  const empty = known && { ...known, channels: [], bundles: [] };
  return { before: before ?? empty, pkg: pkg ?? empty };
}

function Comparison({ bench, source, old }: { bench: Bench; source: CatalogChoice; old: Catalog }): ReactNode {
  const { catalog, packageName, pkg } = bench;
  const oldPackage = findPackage(old, packageName);
  const { compared, diff, lines, marks } = useMemo(() => {
    const compared = comparable(old, catalog, packageName);
    const diff = diffCatalogs(compared.before, compared.after);
    const lines = [...groupBy(describeDifferences(diff, compared.before, compared.after), (line) => line.package)];
    return { compared, diff, lines, marks: changeMarks(diff) };
  }, [old, catalog, packageName]);
  const sides = useMemo(() => sidesOf(oldPackage, pkg), [oldPackage, pkg]);
  const { before, after, unreadable, isComplete } = compared;
  const leftOut = unreadable.length > 0 && (
    <Notice tone={isComplete ? 'neutral' : 'bad'} title={describeLeftOut(compared)}>
      <ul aria-label="Unreadable files">
        {unreadable.slice(0, MOST_LINES).map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
        {unreadable.length > MOST_LINES && <li>and {unreadable.length - MOST_LINES} more</li>}
      </ul>
    </Notice>
  );
  // With a file unread, "nobody is stranded" and "the same" would be guesses.
  if (!isComplete && lines.length === 0) return leftOut;

  return (
    <BesideGraph bench={bench} {...sides} marks={marks}>
      {leftOut}
      {(isComplete || diff.stranded.length > 0) && <StrandedCard bench={bench} diff={diff} />}
      <SubscriptionsCard source={source} before={before} after={after} />
      <Card flush title="What changed">
        {lines.length === 0 && <Empty icon={Equal}>The versions, channels and edges are the same.</Empty>}
        <Rows label="Differences by package" items={lines}>
          {([name, changes]) => {
            const details = changes.filter(({ isDetail }) => isDetail);
            return (
              <>
                {!packageName && <LinkButton onClick={() => showOnGraph(bench, name)}>{name}</LinkButton>}
                <Changes lines={changes.filter(({ isDetail }) => !isDetail)} />
                {details.length > 0 && (
                  <details>
                    <summary className="py-1 text-muted">
                      {countOf(details.length, 'change')} to edges and bundles
                    </summary>
                    <div className="flex flex-col gap-1">
                      <Changes lines={details} />
                    </div>
                  </details>
                )}
              </>
            );
          }}
        </Rows>
      </Card>
    </BesideGraph>
  );
}

function Changes({ lines }: { lines: DiffLine[] }): ReactNode {
  return (
    <LongList items={lines} page={MOST_LINES}>
      {(shown) =>
        shown.map(({ change, text }, index) => (
          <p key={index}>
            <Badge {...MARK_LOOKS[change]}>{change}</Badge> {text}
          </p>
        ))
      }
    </LongList>
  );
}
