import * as z from 'zod';
import { formatAge } from '@/lib/base/text/age';
import { tableLines } from '@/lib/base/text/terminal';
import { mapInTurns } from '@/lib/base/turns';
import { changesSince, type RowsAtTime, type OperatorChange } from '@/lib/features/operators/changes-since';
import type { Headline } from '@/lib/preflight/headline';
import { addressOf } from '@/lib/state/operator';
import type { OperatorRow } from '@/lib/state/operator-row';
import { installedRows } from '@/server/engines/engines';
import { readVerdict } from '@/server/features/approvals/review';
import { requireOperatorsReadable } from '@/server/features/operators/readable';
import type { Session } from '@/server/session/session';
import { command } from '../command';
import { flag } from '../fields';

const REVIEWS_AT_ONCE = 8;

interface OperatorStatus {
  namespace: string;
  name: string;
  generation: 'v0' | 'v1';
  /** With `--namespace`: it is installed elsewhere, and merely watches that one. */
  onlyWatches: boolean;
  package: string | null;
  channel: string | null;
  installed: string | null;
  head: string | null;
  hopsBehind: number | null;
  state: OperatorRow['state'];
  /** The version that OLM goes to next. */
  next: string | null;
  heldBack: string | null;
  waitingPlan: string | null;
  /** The review of the plan or the extension's upgrade that waits. */
  risk: Headline | null;
  lastChange: OperatorRow['lastChange'] | null;
}

export default command({
  input: z.object({
    since: flag('<snapshot>', 'also list what moved, appeared, broke or gained rights since that snapshot', {
      isLocal: true,
    }),
  }),
  reply: z.object({
    operators: z.array(
      z.object({
        namespace: z.string(),
        package: z.string().nullable(),
        installed: z.string().nullable(),
        head: z.string().nullable(),
        hopsBehind: z.number().nullable(),
      }),
    ),
  }),
  async run(caller, { namespace, since }) {
    const before =
      since === undefined ? undefined : await momentOf(await caller.cluster(since, { isBare: true }), namespace);
    const session = await caller.session({ packages: 'none' });
    const note = await requireOperatorsReadable(session, await session.state({ withCatalogs: true }), namespace);
    if (note) caller.say(note);
    const now = await momentOf(session, namespace);
    const riskOf = async (row: OperatorRow): Promise<Headline | undefined> => {
      const name = row.generation ? row.name : row.waitingPlan;
      return name === undefined ? undefined : readVerdict(session, now.state, addressOf({ ...row, name }));
    };
    const operators = await mapInTurns(now.rows, REVIEWS_AT_ONCE, async (row) =>
      statusOf(row, await riskOf(row), namespace),
    );
    const changes = before && changesSince(before, now);
    return {
      reply: { operators, changes },
      text: () => [...formatOperators(operators, namespace), ...(changes ? ['', ...formatChanges(changes)] : [])],
    };
  },
});

async function momentOf(session: Session, namespace: string | undefined): Promise<RowsAtTime> {
  const state = await session.state({ withCatalogs: true });
  return { state, rows: await installedRows(session, state, namespace) };
}

function statusOf(row: OperatorRow, risk: Headline | undefined, namespace: string | undefined): OperatorStatus {
  return {
    namespace: row.namespace,
    name: row.name,
    generation: row.generation ?? 'v0',
    onlyWatches: namespace !== undefined && (row.copiedFrom ?? row.namespace) !== namespace,
    package: row.package ?? null,
    channel: row.channel ?? null,
    installed: row.version ?? null,
    head: row.head ?? null,
    hopsBehind: row.hopsBehind ?? null,
    state: row.state,
    next: row.incoming ?? row.next ?? null,
    heldBack: row.heldBack ?? null,
    waitingPlan: row.waitingPlan ?? null,
    risk: risk ?? null,
    lastChange: row.lastChange ?? null,
  };
}

function formatOperators(operators: OperatorStatus[], namespace: string | undefined): string[] {
  const [own, watching] = [operators.filter((each) => !each.onlyWatches), operators.filter((each) => each.onlyWatches)];
  return [
    ...(own.length > 0 ? tableOf(own) : [`No operator is installed${namespace ? ` in ${namespace}` : ''}.`]),
    ...(watching.length > 0 ? ['', `Installed elsewhere, and watching ${namespace}:`, ...tableOf(watching)] : []),
  ];
}

function tableOf(operators: OperatorStatus[]): string[] {
  return tableLines([
    ['NAMESPACE', 'OPERATOR', 'INSTALLED', 'HEAD', 'HOPS', 'STATE', 'CHANGED', 'NEXT HOP'],
    ...operators.map((operator) => [
      operator.namespace,
      `${operator.package ?? operator.name}${operator.generation === 'v1' ? ' (v1)' : ''}`,
      operator.installed ?? '-',
      operator.head ?? '-',
      String(operator.hopsBehind ?? '-'),
      operator.state.kind,
      operator.lastChange ? `${formatAge(Date.now() - Date.parse(operator.lastChange.at))} ago` : '-',
      describeNextHop(operator),
    ]),
  ]);
}

function describeNextHop({ next, risk, heldBack, state }: OperatorStatus): string {
  if (state.kind === 'failed' && risk) return state.detail;
  if (!risk && next && state.kind === 'behind') return `${next}: not reviewed, since nothing waits for approval`;
  if (!risk) return next ?? heldBack ?? '';
  const gaps = risk.notChecked.length > 0 ? ` (${risk.notChecked.length} not checked)` : '';
  return `${next ? `${next}: ` : ''}${risk.text}${gaps}`;
}

function formatChanges(changes: OperatorChange[]): string[] {
  if (changes.length === 0) return ['No operator has changed since the snapshot.'];
  const rows = changes.map((change) => [
    `  ${change.namespace}`,
    change.package ?? change.name,
    change.kind,
    change.message,
  ]);
  return ['Since the snapshot:', ...tableLines(rows)];
}
