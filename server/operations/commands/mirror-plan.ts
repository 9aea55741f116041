import * as z from 'zod';
import { countOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import { parseWanted } from '@/lib/features/mirror/wanted';
import { readMirrorPlan } from '@/server/features/mirror/plan';
import { command } from '../command';
import { flag, formatFlag } from '../fields';

const range = z.object({ name: z.string(), minVersion: z.string().optional(), maxVersion: z.string().optional() });

export default command({
  example: 'olmscope mirror plan --catalog ./catalog --package grafana-operator@5.20.0..5.24.0 --format imageset',
  input: z.object({
    package: flag(
      '<package[@from[..to]]>',
      "plan for this package, and not for a cluster's operators; may be repeated",
      {
        schema: z.array(z.string()).max(1000).default([]),
      },
    ),
    format: formatFlag(
      ['list', 'imageset'],
      'a list of images (the default), or an ImageSetConfiguration for oc-mirror',
    ),
  }),
  reply: z.object({
    images: z.array(z.string()),
    packages: z.array(
      z.object({ catalog: z.string(), name: z.string(), channels: z.array(range), bundles: z.array(z.string()) }),
    ),
    missing: z.array(
      z.object({ namespace: z.string().nullable(), subscription: z.string(), package: z.string(), reason: z.string() }),
    ),
    imageSet: z.string().optional(),
    notes: z.array(z.string()),
  }),
  namesCatalogs: true,
  async run(caller, { namespace, format, package: asked }) {
    const wanted = asked.length > 0 ? asked.map(parseWanted) : undefined;
    const session = await caller.session({ catalogsSuffice: wanted !== undefined });
    const plan = await readMirrorPlan(session, { namespace, wanted, named: caller.namedCatalogs() }, lintCatalog);
    const { images, packages, missing, imageSet, unlisted, notes } = plan;
    const hops = packages.reduce((total, { bundles }) => total + bundles.length, 0);
    const unknown = missing.filter(({ isUnknown }) => isUnknown).length;
    return {
      reply: plan,
      text: () => (format === 'imageset' ? (imageSet?.trimEnd().split('\n') ?? []) : images),
      notes: [
        ...missing.map(({ namespace, subscription, kind, reason, isUnknown }) => {
          const who = [kind === 'ClusterExtension' ? kind : namespace, subscription].filter(Boolean).join('/');
          return `${who} ${isUnknown ? 'could not be followed' : 'has no route'}. ${reason}`;
        }),
        ...notes,
        ...(unlisted.length > 0
          ? ["For those images, give the catalog's files with --catalog, the bundles with --with, or allow --pull."]
          : []),
        `${countOf(images.length, 'image')} for ${countOf(hops, 'bundle')}, in ${countOf(packages.length, 'package')}.`,
      ],
      fails: missing.length > unknown,
      incomplete: unknown > 0 ? `${countOf(unknown, 'operator')} could not be followed.` : undefined,
    };
  },
});
