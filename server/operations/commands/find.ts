import * as z from 'zod';
import { tableLines } from '@/lib/base/text/terminal';
import type { Found } from '@/lib/features/find/find';
import { parseFindQuery } from '@/lib/features/find/query';
import { catalogKey } from '@/lib/state/cluster-state';
import { find } from '@/server/features/find/find';
import { requireOperatorsReadable } from '@/server/features/operators/readable';
import { command } from '../command';
import { flag, operands } from '../fields';

export default command({
  about: 'find operators and packages by name, CRD, image or permission',
  input: z.object({
    text: operands('[text...]', "part of a name, of a CRD's full name or of an image"),
    crd: flag('<name>', 'those that own this CRD, such as certificates.cert-manager.io'),
    image: flag('<text>', 'those that use an image with this text in it'),
    can: flag('<verb:resource>', 'those that may do this, such as get:secrets or create:pods/exec'),
  }),
  reply: z.object({ matches: z.array(z.object({ namespace: z.string(), package: z.string().nullable(), why: z.string() })) }),
  async run(caller, options) {
    const input = { ...options, text: options.text.join(' ') };
    // A mistake in the question is reported before any cluster is contacted.
    parseFindQuery(input);
    const session = await caller.session();
    await requireOperatorsReadable(session, await session.state({ withCatalogs: true }), input.namespace);
    const found = await find(session, input);
    const isEmpty = found.matches.length + found.packages.length === 0;
    return {
      reply: found,
      text: () => formatFound(found),
      notes: input.json ? [] : [...(isEmpty ? ['Nothing that was searched matches.'] : []), ...found.notChecked],
    };
  },
});

function formatFound(found: Found): string[] {
  const table = (header: string[], rows: string[][]): string[] => (rows.length ? tableLines([header, ...rows]) : []);
  const installed = table(
    ['NAMESPACE', 'INSTALLED', 'WHY'],
    found.matches.map((match) => [match.namespace, match.package ?? match.name, match.why]),
  );
  const offered = table(
    ['CATALOG', 'PACKAGE', 'WHY'],
    found.packages.map((match) => [catalogKey(match.catalog), match.package, match.why]),
  );
  return [...installed, ...(installed.length && offered.length ? [''] : []), ...offered];
}

