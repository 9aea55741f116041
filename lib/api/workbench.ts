import * as z from 'zod';
import type { ExtensionInputs } from '@/lib/features/workbench/diff/extensions';
import type { Subscribers } from '@/lib/features/workbench/diff/subscribers';
import type { BenchCatalog, CatalogChoices } from '@/lib/features/workbench/views';
import { read } from './endpoint';

export const getWorkbenchCatalog = read<BenchCatalog>()(
  'workbench/catalog',
  'One catalog, whole',
  z.object({ catalog: z.string().max(400), release: z.string().optional() }),
);

export const getCatalogChoices = read<CatalogChoices>()(
  'workbench/catalogs',
  'The catalogs that the Workbench can open',
  z.object({}),
);

export const getSubscribers = read<Subscribers & ExtensionInputs>()(
  'workbench/subscribers',
  'The Subscriptions that a catalog change may affect',
  z.object({ namespace: z.string().optional() }),
);
