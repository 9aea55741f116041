import * as z from 'zod';
import { formatExport } from '@/lib/features/pins/export';
import { readExport } from '@/server/features/pins/export';
import { command } from '../command';

export default command({
  input: z.object({}),
  reply: z.object({ apiVersion: z.string(), kind: z.string(), items: z.array(z.object({ kind: z.string() })) }),
  async run(caller, { namespace, json }) {
    const exported = await readExport(await caller.session(), namespace);
    const isEmpty = exported.objects.length === 0;
    exported.notes.forEach(caller.say);
    return {
      reply: { apiVersion: 'v1', kind: 'List', items: exported.objects },
      text: () => (isEmpty ? [] : formatExport(exported).trimEnd().split('\n')),
      notes:
        isEmpty && !json
          ? ['No Subscription or ClusterExtension has an operator running, so there is nothing to export.']
          : [],
    };
  },
});
