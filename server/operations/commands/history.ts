import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { tableLines } from '@/lib/base/text/terminal';
import { listOf } from '@/lib/base/text/words';
import type { HistoryRecord } from '@/lib/state/history';
import { acknowledgedRules, describeRecord, historyAsCsv } from '@/lib/state/history-entries';
import { operatorOfPackage, operatorsOfPackage } from '@/lib/state/operator';
import { HISTORY_GAPS, readRecords } from '@/server/changes/read-history';
import { command } from '../command';
import { duration, flag, formatFlag } from '../fields';

/** A date or a time with no zone is UTC, as the entries are. */
const moment = z.string().transform((text, context) => {
  if (z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(text).success) return Date.parse(text);
  if (z.iso.datetime({ local: true }).safeParse(text).success) return Date.parse(`${text}Z`);
  const ago = /\D$/.test(text) ? duration.safeParse(text).data : undefined;
  if (ago !== undefined) return Date.now() - ago;
  context.addIssue('Give a date, a time or an age, such as 2027-01-31, 2027-01-31T14:00:00Z or 7d.');
  return z.NEVER;
});

const text = z.string().nullable();
const entry = z.object({
  time: z.string(),
  by: text,
  action: z.string(),
  namespace: z.string(),
  package: text,
  from: text,
  to: text,
  ticket: text,
  reason: text,
  outcome: z.enum(['done', 'failed', 'uncertain']),
  summary: z.string(),
  acknowledged: z.array(z.string()),
  via: text.describe('Set for what was not done in olmscope: `approved-elsewhere`, `automatic` or `unrecorded`'),
});

export default command({
  example: 'olmscope history --package etcd --since 30d --format csv > etcd.csv',
  input: z.object({
    package: flag('<name>', 'only this package'),
    since: flag('<time>', 'only from this date, time or age on, such as 2027-01-31 or 7d', {
      schema: moment.optional(),
    }),
    format: formatFlag(['text', 'csv', 'json'], 'csv is for a spreadsheet'),
  }),
  reply: z.object({ entries: z.array(entry) }),
  uncheckedRules: HISTORY_GAPS,
  async run(caller, { namespace, package: name, since, format, json }) {
    if (json && format && format !== 'json')
      throw new Failure('invalid', `--json and --format ${format} ask for different things. Give one of them.`);
    const session = await caller.session();
    // A plan names its versions only through the catalog.
    const state = await session.state({ withCatalogs: true });
    const { records, unchecked } = await readRecords(session, { namespace, package: name });
    const choice = { package: name!, namespace };
    const isUnseen = name !== undefined && records.length === 0 && operatorsOfPackage(state, choice).length === 0;
    // It throws, and says whether the package is absent or hidden.
    if (isUnseen && unchecked.every(({ isOutOfReach }) => isOutOfReach)) operatorOfPackage(state, choice);
    const shown = records.filter(({ time }) => since === undefined || Date.parse(time) >= since);
    const unrecorded = unchecked.find(({ rule, isOutOfReach }) => rule === 'history' && isOutOfReach);
    return {
      reply: { entries: shown.map(toEntry) },
      text: () => (format === 'csv' ? historyAsCsv(shown) : historyLines(shown)),
      notes: unrecorded
        ? ['The source holds no history ConfigMap, so these are only what its other objects tell.']
        : [],
      unchecked,
    };
  },
});

function toEntry(
  record: HistoryRecord,
): z.input<typeof entry> & Pick<HistoryRecord, 'title' | 'windowOverride' | 'holdOverride' | 'plan'> {
  const { time, action, namespace, outcome, title, plan, windowOverride, holdOverride, acknowledged = [] } = record;
  const { by = null, package: name = null, from = null, to = null, ticket = null, reason = null, via = null } = record;
  return {
    ...{ time, by, action, namespace, package: name, from, to, ticket, reason, outcome },
    ...{ summary: describeRecord(record), acknowledged, via, title, plan, windowOverride, holdOverride },
  };
}

function historyLines(records: HistoryRecord[]): string[] {
  if (records.length === 0) return ['Nothing is on record.'];
  const rows = records.map((record) => {
    const { time, namespace, by = '-', ticket = '-', outcome, reason } = record;
    const accepted = acknowledgedRules(record);
    const note = [reason, accepted.length > 0 && `accepted ${listOf(accepted, Infinity)}`].filter(Boolean).join('; ');
    return [
      time.replace(/\.\d+Z$/, 'Z'),
      namespace,
      by,
      ticket,
      outcome,
      describeRecord(record) + (note && ` (${note})`),
    ];
  });
  return tableLines([['TIME', 'NAMESPACE', 'BY', 'TICKET', 'OUTCOME', 'WHAT'], ...rows]);
}
