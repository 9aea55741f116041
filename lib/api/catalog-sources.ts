import * as z from 'zod';
import { catalogEdit, newCatalog } from '@/lib/changes/catalog-source-requests';
import type { CatalogsView } from '@/lib/features/catalog-sources/rows';
import { change, read } from './endpoint';

export const getCatalogSources = read<CatalogsView>()(
  'catalog-sources',
  'The CatalogSources, with their health',
  z.object({ namespace: z.string().optional() }),
);

export const addCatalog = change('add-catalog', 'Adds a CatalogSource', newCatalog);

export const editCatalog = change('edit-catalog', 'Changes or deletes a CatalogSource', catalogEdit);
