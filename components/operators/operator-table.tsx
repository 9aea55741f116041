import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useReviewed } from '@/components/approvals/use-reviewed';
import { extensionReviewPath, operatorPath, planReviewPath } from '@/components/data/paths';
import { useNamespaceFilter } from '@/components/data/url-state';
import { PinBadge } from '@/components/pins/pin-badge';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Link } from '@/components/ui/link';
import { Empty } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import { countOf } from '@/lib/base/text/words';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { OperatorListView } from '@/lib/features/operators/views';
import type { Headline } from '@/lib/preflight/headline';
import { isKnown } from '@/lib/state/collection';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { describeTargets } from '@/lib/state/install-modes';
import type { OperatorRow } from '@/lib/state/operator-row';
import { GenerationBadge } from './generation';
import { STATE_LOOKS, StateBadge } from './state-badge';

const RISK_TONES = { error: 'bad', warning: 'warn', info: 'info', calm: 'ok' } as const;

export function Versions({ row: { version, incoming } }: { row: OperatorRow }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      <Mono>
        {version ?? (incoming ? 'none' : '–')}
        {incoming && <span className="text-muted"> → {incoming}</span>}
      </Mono>
    </span>
  );
}

function Distance({ row: { version, head, hopsBehind } }: { row: OperatorRow }): ReactNode {
  if (!head || !version || hopsBehind === 0 || (head === version && !hopsBehind)) return null;
  return (
    <div className="text-xs whitespace-nowrap text-muted">
      {hopsBehind ? `${countOf(hopsBehind, 'hop')} behind ${head}` : `The head is ${head}`}
    </div>
  );
}

/** The review of what waits in one line, or what is in the way. */
function NextHop({ row, plans }: { row: OperatorRow; plans: PlanSummary[] }): ReactNode {
  const { namespace, name, waitingPlan, heldBack, generation, state } = row;
  if (generation && state.kind === 'waiting') return <ExtensionRisk name={name} />;
  if (waitingPlan && !generation) {
    const headline = plans.find((plan) => plan.namespace === namespace && plan.name === waitingPlan)?.verdict;
    return headline && <Risk headline={headline} href={planReviewPath(namespace, waitingPlan)} />;
  }
  const reason = STATE_LOOKS[state.kind].tone === 'bad' ? (state.summary ?? state.detail) : heldBack;
  return (
    reason && (
      <div className="line-clamp-2 text-xs text-muted wrap-anywhere" title={reason}>
        {reason}
      </div>
    )
  );
}

function ExtensionRisk({ name }: { name: string }): ReactNode {
  const { data } = useReviewed('plans/summary', { namespace: EXTENSION_NAMESPACE, name }, (plan) => [plan]);
  return data?.verdict && <Risk headline={data.verdict} href={extensionReviewPath(name)} />;
}

function Risk({ headline: { text, notChecked, tone }, href }: { headline: Headline; href: string }): ReactNode {
  const Icon = TONE_ICON[RISK_TONES[tone]];
  const gaps = notChecked.length > 0 ? '; not fully checked' : '';
  return (
    <Link
      href={href}
      title={text + gaps}
      className={clsx('flex gap-1 text-xs hover:underline', TONE_TEXT[RISK_TONES[tone]])}
    >
      <Icon aria-hidden className="mt-px size-3.5 shrink-0" />
      <span className="line-clamp-2">
        {text}
        {gaps && <span className="text-muted"> ({notChecked.length} not checked)</span>}
      </span>
    </Link>
  );
}

/** Under the namespace filter, the list also has the operators that merely watch that namespace. */
function Home({ row }: { row: OperatorRow }): ReactNode {
  const [filter, home] = [useNamespaceFilter(), row.copiedFrom || row.namespace];
  return (
    <>
      {home}
      {filter && filter !== home && <div className="text-xs">only watches {filter}</div>}
    </>
  );
}

function LastChange({ row: { lastChange, updatedAt } }: { row: OperatorRow }): ReactNode {
  const what = lastChange?.from ? `from ${lastChange.from}` : lastChange?.isFirstInstall && 'installed';
  return (
    <>
      <Age of={lastChange?.at ?? updatedAt} />
      {what && <div className="ml-auto max-w-28 truncate text-xs">{what}</div>}
    </>
  );
}

const mainColumns = (plans: PlanSummary[]): Column<OperatorRow>[] => [
  {
    header: 'Operator',
    cell: ({ namespace, name, title, generation }) => (
      <>
        <Link
          href={operatorPath(generation ? EXTENSION_NAMESPACE : namespace, name)}
          className="font-medium hover:text-accent hover:underline"
        >
          {title}
        </Link>{' '}
        <GenerationBadge generation={generation ?? 'v0'} />
        {generation && title !== name && <div className="text-xs text-muted">{name}</div>}
      </>
    ),
  },
  { header: 'Namespace', cell: (row) => <Home row={row} />, className: 'whitespace-nowrap text-muted' },
  {
    header: 'Version',
    className: 'max-sm:hidden',
    cell: (row) => (
      <>
        <Versions row={row} />
        <Distance row={row} />
      </>
    ),
  },
  {
    header: 'State',
    cell: (row) => (
      <div className="flex max-w-80 flex-col gap-0.5">
        <div className="flex flex-wrap gap-1">
          <StateBadge state={row.state} />
          {row.pin && <PinBadge pin={row.pin} />}
          {row.deprecation !== undefined && (
            <Badge tone="warn" title={row.deprecation}>
              Deprecated
            </Badge>
          )}
        </div>
        <NextHop row={row} plans={plans} />
      </div>
    ),
  },
];

const DETAILS: Column<OperatorRow>[] = [
  { header: 'Channel', cell: ({ channel }) => channel, className: 'max-md:hidden' },
  {
    header: 'Approval',
    cell: ({ approval, isEffectivelyManual }) => (isEffectivelyManual ? 'Manual, by a neighbour' : approval),
    className: 'max-lg:hidden',
  },
  {
    header: 'Watches',
    cell: ({ watches }) => (watches ? describeTargets(watches) : '–'),
    className: 'max-w-44 truncate text-muted max-xl:hidden',
  },
  { header: 'Last change', cell: (row) => <LastChange row={row} />, className: 'text-right text-muted max-md:hidden' },
];

interface OperatorTableProps {
  view: OperatorListView;
  /** The reviews of the rows' waiting plans, once they have come. */
  plans?: PlanSummary[];
  brief?: boolean;
}

export function OperatorTable({ view, plans = [], brief }: OperatorTableProps): ReactNode {
  const { subscriptions, csvs, extensions, operators, total, unseen } = view;
  // A cluster may run either generation of OLM alone.
  const isAbsentByDesign = (status: string): boolean => status === 'not-served' && extensions?.status === 'ready';
  const isWhole = [subscriptions, csvs].every((kind) => isKnown(kind) || kind.namespaces);
  // The shell already says when the view is limited to some namespaces, or stale.
  const gaps = Object.entries({ Subscriptions: subscriptions, CSVs: csvs }).filter(
    ([, { status }]) => !['ready', 'stale'].includes(status) && !isAbsentByDesign(status),
  );
  return (
    <>
      {gaps.map(([what, kind]) => (
        <FreshnessNotice key={what} of={kind} what={what} className="m-2" />
      ))}
      {extensions?.status === 'failed' && <FreshnessNotice of={extensions} what="ClusterExtensions" className="m-2" />}
      {operators.length > 0 && (
        <Table
          label="Operators"
          columns={brief ? mainColumns(plans) : [...mainColumns(plans), ...DETAILS]}
          rows={operators}
          rowKey={({ namespace, name, generation }) => `${namespace}/${name}/${generation}`}
        />
      )}
      {operators.length === 0 && total > 0 && <Empty>No operator matches.</Empty>}
      {unseen && gaps.length === 0 && <p className="p-6 text-center text-muted">{unseen}</p>}
      {total === 0 && isWhole && !unseen && (
        <Empty>
          No operator is installed here. Find one in the <Link href="/catalog">catalog</Link>.
        </Empty>
      )}
    </>
  );
}
