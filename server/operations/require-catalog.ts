import { Failure } from '@/lib/base/errors';
import type { Catalog } from '@/lib/catalog/model';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import type { Session } from '@/server/session/session';

export async function requireCatalog(session: Session, id: CatalogId): Promise<Catalog> {
  const contents = await session.catalog(id, { wait: true });
  if (contents.status === 'ready') return contents.catalog;
  throw new Failure(
    'unavailable',
    contents.status === 'unavailable' ? contents.reason : `Catalog ${catalogKey(id)} did not answer in time.`,
  );
}
