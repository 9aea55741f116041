import * as z from 'zod';
import { catalogEdit, newCatalog } from '@/lib/changes/catalog-source-requests';
import { catalogsViewOf } from '@/lib/features/catalog-sources/rows';
import { change, read } from '@/server/session/operation';
import { addCatalogChange, editCatalogChange } from './changes';

export default [
  read({
    name: 'catalog-sources',
    about: 'The CatalogSources, with their health',
    input: z.object({ namespace: z.string().optional() }),
    run: async (session, { namespace }) => catalogsViewOf(await session.state(), namespace),
  }),
  change({
    name: 'changes/add-catalog',
    about: 'Adds a CatalogSource',
    input: newCatalog,
    run: addCatalogChange,
  }),
  change({
    name: 'changes/edit-catalog',
    about: 'Changes or deletes a CatalogSource',
    input: catalogEdit,
    run: editCatalogChange,
  }),
];
