import * as z from 'zod';
import { countOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import { planMirror } from '@/server/features/mirror/plan';
import { command } from '../command';
import { formatFlag } from '../fields';

export default command({
  about: 'print the least that takes every Subscription to its pin or head; exits 1 if a route is missing',
  input: z.object({
    format: formatFlag(
      ['list', 'imageset'],
      'a list of images (the default), or an ImageSetConfiguration for oc-mirror',
    ),
  }),
  reply: z.object({ images: z.array(z.string()), packages: z.array(z.object({ name: z.string() })) }),
  async run(caller, { namespace, format }) {
    const plan = await planMirror(await caller.session(), namespace, lintCatalog);
    const { images, packages, missing, imageSet, notes } = plan;
    const hops = packages.reduce((total, { bundles }) => total + bundles.length, 0);
    const unknown = missing.filter(({ isUnknown }) => isUnknown).length;
    return {
      reply: plan,
      text: () => (format === 'imageset' ? (imageSet?.trimEnd().split('\n') ?? []) : images),
      notes: [
        ...missing.map(
          ({ namespace, subscription, reason, isUnknown }) =>
            `${namespace}/${subscription} ${isUnknown ? 'could not be followed' : 'has no route'}. ${reason}`,
        ),
        ...notes,
        `${countOf(images.length, 'image')} for ${countOf(hops, 'bundle')}, in ${countOf(packages.length, 'package')}.`,
      ],
      fails: missing.length > 0 && unknown === 0,
      incomplete: unknown > 0 ? `${countOf(unknown, 'Subscription')} could not be followed.` : undefined,
    };
  },
});
