import { unknown } from '@/lib/base/check/fact';
import { listOf } from '@/lib/base/text/words';
import { summarizeLosses } from '@/lib/preflight/data-loss';
import { stakesOf } from '../backup';
import type { Change } from '../change';
import { changeCheck } from '../change-check';

function lossOf(change: Change): string | undefined {
  const { losses = [] } = change.dataLoss ?? {};
  const deleted = stakesOf({ ...change, dataLoss: undefined });
  const kinds = (withCrd: boolean): string[] =>
    deleted.flatMap((each) => (Boolean(each.withCrd) === withCrd ? each.crd : []));
  const parts = [
    kinds(true).length > 0 && `It deletes ${listOf(kinds(true))}, with every resource of that kind.`,
    kinds(false).length > 0 && `It deletes resources of ${listOf(kinds(false))}.`,
    losses.length > 0 && `It ${summarizeLosses(losses)}.`,
  ];
  return parts.filter(Boolean).join(' ') || undefined;
}

export default [
  changeCheck({
    rule: 'data-loss',
    title: 'Data is lost',
    about:
      'The change deletes a CRD or custom resources, or a stored resource [loses a field](approvals.md#lost-data).',
    severity: 'error',
    advice: 'Keep a backup first.',
    run({ change }) {
      const summary = lossOf(change);
      return [...(summary ? [{ subject: {}, summary }] : []), ...(change.dataLoss?.gaps ?? []).map(unknown)];
    },
  }),
  changeCheck({
    rule: 'risky-change',
    title: 'The change has consequences that must be confirmed',
    about:
      'It reaches other operators, or not all that follows from it could be checked. Its dialog asks you to type a name.',
    severity: 'warning',
    advice: 'Read its consequences.',
    // Going back always asks for the name, since that is what was asked for, and no surprise.
    appliesTo: ({ change }) => change.confirmByTyping !== undefined && change.record?.action !== 'go-back',
    run: ({ change }) => (lossOf(change) ? [] : [{ subject: {}, summary: `${change.title} must be confirmed.` }]),
  }),
];
