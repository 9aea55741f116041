import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { quotedLines, tableLines } from '@/lib/base/text/terminal';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ExtensionReport } from '@/lib/features/extensions/report';
import { summarizeLosses } from '@/lib/preflight/data-loss';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { describeRights } from '@/lib/preflight/v1/installer-rights';
import { isKnown } from '@/lib/state/collection';
import { extensionsIn } from '@/lib/state/extensions';
import { extensionReports } from '@/server/features/extensions/extension';
import { command } from '../command';
import { rightReply } from '../fields';

export default command({
  input: z.object({}),
  reply: z.object({
    extensions: z.array(
      z.object({
        name: z.string(),
        package: z.string(),
        installed: z.string().nullable(),
        resolved: z.object({ version: z.string(), catalog: z.string() }).nullable(),
        available: z.string().nullable(),
        gained: z.array(rightReply).nullable(),
        willFail: z.array(z.string()),
        notChecked: z.array(z.string()),
      }),
    ),
  }),
  uncheckedRules: BUNDLE_RULES,
  async run(caller, { namespace }) {
    const session = await caller.session();
    const listed = extensionsIn(await session.state());
    if (listed.status === 'not-served')
      throw new Failure('not-found', 'The cluster serves no ClusterExtensions: OLM v1 is not installed.');
    if (!isKnown(listed)) throw new Failure('unknown', `The ClusterExtensions cannot be read. ${listed.reason ?? ''}`);
    const extensions = await extensionReports(session, namespace);
    const unresolved = extensions.find(({ notChecked }) => notChecked.includes('resolution'));
    return {
      reply: { extensions },
      text: () => formatExtensions(extensions),
      fails: extensions.some(isFailing),
      unchecked: extensions.flatMap(({ gaps }) => gaps),
      incomplete: unresolved && `What OLM v1 picks is unknown. ${unresolved.messages.at(-1)}`,
    };
  },
});

function isFailing({ failure, willFail, losses }: ExtensionReport): boolean {
  return failure !== null || willFail.length + losses.length > 0;
}

function formatExtensions(extensions: ExtensionReport[]): string[] {
  if (extensions.length === 0) return ['There is no ClusterExtension.'];
  const rows = extensions.map(
    ({ name, package: packageName, version, installed, resolved, available, held, notChecked }) => [
      name,
      packageName,
      version ?? 'any',
      installed ?? 'none',
      resolved ? `${resolved.version} (${resolved.catalog})` : notChecked.includes('resolution') ? 'unknown' : 'none',
      `${available ?? ''}${held ? ' (held)' : ''}`,
    ],
  );
  const details = extensions.flatMap(({ name, failure, available, gained, willFail, losses, notChecked, messages }) => [
    ...(failure ? [`${name} fails now:`, ...quotedLines(failure, '  ')] : []),
    ...(gained?.length ? [`${name} ${available} gains ${describeRights(gained)}.`] : []),
    ...(willFail.length > 0 ? [`${name} ${available} will fail: ${listOf(willFail)}.`] : []),
    ...(losses.length > 0 ? [`${name} ${available} ${summarizeLosses(losses)}.`] : []),
    ...(notChecked.length > 0 ? [`${name}, not checked: ${listOf(notChecked, Infinity)}.`] : []),
    ...messages.map((message) => `  ${message}`),
  ]);
  return [
    ...tableLines([['NAME', 'PACKAGE', 'VERSION', 'INSTALLED', 'RESOLVED', 'AVAILABLE'], ...rows]),
    ...(details.length > 0 ? ['', ...details] : []),
    '',
    `${countOf(extensions.length, 'extension')}, ${extensions.filter(isFailing).length} failing or predicted to fail${extensions.some(({ losses }) => losses.length > 0) ? ' or to lose data' : ''}. olmscope doctor checks whether their Pods run.`,
  ];
}
