import * as z from 'zod';
import { countOf } from '@/lib/base/text/words';
import { writeSnapshot } from '@/server/features/snapshot/write-snapshot';
import { command } from '../command';
import { requiredFlag } from '../fields';

export default command({
  input: z.object({ output: requiredFlag('<folder>', 'a new or empty folder to write into', { short: '-o' }) }),
  hasRoute: false,
  async run(caller, { output }) {
    const { objects, catalogs, gaps } = await writeSnapshot(await caller.session(), output);
    const wrote = `Wrote ${countOf(objects, 'object')} and ${countOf(catalogs, 'catalog')} to ${output}.`;
    return { notes: [...gaps.map((gap) => `Left out: ${gap}`), wrote] };
  },
});
