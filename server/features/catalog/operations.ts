import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { readCatalogQuery } from '@/lib/features/catalog/catalog-query';
import { installOf, installsOf } from '@/lib/features/catalog/installs';
import { searchCatalog } from '@/lib/features/catalog/search';
import { findObject } from '@/lib/state/collection';
import { action, read } from '@/server/session/operation';
import { iconResponse } from './icon-response';
import { nodePlatforms } from './node-platforms';
import { packageView } from './package';

/** A package is identified by its catalog's namespace, its catalog and its name. */
const packageQuery = z
  .object({
    catalogNamespace: z.string().min(1),
    catalog: z.string().min(1),
    package: z.string().min(1),
    release: z.string().optional(),
  })
  .transform(({ catalogNamespace: namespace, catalog, package: name, release }) => ({
    id: { namespace, name: catalog },
    name,
    release,
  }));

export default [
  action({
    name: 'catalogs/refresh',
    about: 'Reads PackageManifests and catalogs again',
    input: z.object({}),
    run: (session) => session.refreshCatalogs(),
  }),
  read({
    name: 'packages/icon',
    about: "A package's icon, as an image",
    input: packageQuery,
    run: async (session, { id, name }) => iconResponse(await session.icon(id, name)),
  }),
  read({
    name: 'packages/installs',
    about: 'Where a package is installed',
    input: packageQuery,
    run: async (session, { id, name }) => installsOf(await session.state(), id, name),
  }),
  read({
    name: 'packages/search',
    about: 'One page of the packages that match a query',
    input: z.object({ query: z.string().default(''), page: z.coerce.number().int().min(0).default(0) }),
    run: async (session, { query, page }) => {
      const [state, nodes] = await Promise.all([session.state(), nodePlatforms(session)]);
      return searchCatalog(state, readCatalogQuery(new URLSearchParams(query)), page, nodes);
    },
  }),
  read({
    name: 'packages/subscribed',
    about: "A Subscription's place on its package's graph",
    input: z.object({ namespace: z.string(), name: z.string() }),
    run: async (session, input) => {
      const state = await session.state();
      const subscription = findObject(state.subscriptions, input.namespace, input.name);
      if (!subscription) throw new Failure('not-found', `No Subscription ${input.name} is seen in ${input.namespace}.`);
      return installOf(state, subscription);
    },
  }),
  read({
    name: 'packages/view',
    about: 'A package, with its channels and edges',
    input: packageQuery,
    run: (session, { id, name, release }) => packageView(session, id, name, release),
  }),
];
