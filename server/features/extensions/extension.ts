import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { clusterCatalogRows, type ClusterCatalogRow } from '@/lib/features/extensions/catalog-rows';
import { viewExtension, type ExtensionView } from '@/lib/features/extensions/extension-view';
import { reportExtension, type ExtensionReport } from '@/lib/features/extensions/report';
import { afterOwnSteps } from '@/lib/features/extensions/upgrade';
import { requireExtension, extensionModels } from '@/lib/state/extensions';
import { reviewExtension, requestFor } from '@/server/preflight/v1/review-extension';
import { readWindowOf } from '@/server/preflight/window';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

export async function extensionView(session: Session, { name }: { name: string }): Promise<ExtensionView> {
  const model = requireExtension(await session.state(), name);
  return viewExtension(model, await readWindowOf(session, model.namespace, [model.extension]));
}

export async function extensionReports(session: Session, namespace?: string): Promise<ExtensionReport[]> {
  const models = extensionModels(await stateWithClusterCatalogs(session));
  const reports = models
    .filter((model) => !namespace || model.namespace === namespace)
    .map(async (model) => {
      const preflight = model.available && (await reviewExtension(session, requestFor(model, [model.available])));
      // Only an approval by olmscope extends an installer's rights.
      return reportExtension(model, preflight && model.isWaiting ? afterOwnSteps(preflight) : preflight);
    });
  return Promise.all(reports);
}

export async function clusterCatalogsView(
  session: Session,
  { read }: { read?: string },
): Promise<{ catalogs: ClusterCatalogRow[] }> {
  if (read) await session.catalog(clusterCatalogId(read));
  return { catalogs: clusterCatalogRows(await session.state()) };
}
