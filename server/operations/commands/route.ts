import * as z from 'zod';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { routeLines } from '@/lib/catalog/routes/report';
import { findRoute, imagesAlong, switchesBefore } from '@/lib/catalog/routes/route';
import { OLM_V0, OLM_V1 } from '@/lib/catalog/routes/successor-rules';
import { command } from '../command';
import { catalogOperand, flag, requiredFlag, toggle } from '../fields';

export default command({
  input: z.object({
    catalog: catalogOperand(),
    package: requiredFlag('<name>', 'the package'),
    from: requiredFlag('<version>', 'a version, a bundle name, or NAME@VERSION for one that has left the catalog'),
    to: flag('<version>', 'a version or a bundle name (default: the head of the channel, or of the default one)'),
    channel: flag('<name>', 'stay in this channel'),
    olmV1: toggle("follow OLM v1's successor rule"),
  }),
  reply: z.object({
    reachable: z.boolean(),
    hops: z.array(z.object({ channel: z.string(), bundle: z.string(), version: z.string().optional() })),
  }),
  async run(caller, options) {
    const { catalogs } = await caller.catalogs([options.catalog]);
    const pkg = requirePackage(catalogs[0]!, options.package);
    const route = findRoute(pkg, options, options.olmV1 ? OLM_V1 : OLM_V0);
    const { bundles: images, related: relatedImages } = imagesAlong(pkg, route.hops);
    const hops = route.hops.map(({ channel, bundle, version }, index) => ({
      channel,
      bundle,
      version,
      switches: switchesBefore(route, index),
    }));
    return {
      reply: { reachable: route.reachable, hops, reason: route.reason, notes: route.notes, images, relatedImages },
      text: () => routeLines(pkg, route),
      fails: !route.reachable,
    };
  },
});
