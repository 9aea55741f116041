import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findPackage } from '@/lib/catalog/model';
import { apisOfSelection } from '@/lib/features/install/bundle-checks';
import type { Draft } from '@/lib/features/install/draft';
import type { InstallForecast } from '@/lib/features/install/forecast';
import { blocker, warning, type InstallCheck } from '@/lib/features/install/install-check';
import { shippedCrds, type Review } from '@/lib/preflight/review';
import { contentsOf } from '@/lib/state/catalogs';
import { catalogIdOfKey, type ClusterState } from '@/lib/state/cluster-state';
import { checkNewcomer, type Arrival } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';

/** Whether the operator, a dependency or an upgrade that follows by itself would overwrite another's CRDs. */
export async function checkOwners(
  session: Session,
  state: ClusterState,
  { selection, namespace, subscriptionName, waitsForApproval }: Draft,
  { plans, possible }: InstallForecast,
  predicted: Review[],
  fresh: boolean,
): Promise<InstallCheck[]> {
  const planned = [...plans.slice(0, waitsForApproval ? 1 : undefined).flatMap(({ caused }) => caused), ...possible];
  const companions = planned.map(({ catalog, package: name, bundle }): Arrival => {
    const contents = contentsOf(state, catalogIdOfKey(catalog));
    const pkg = contents && findPackage(contents, name);
    const { csv, provides = [] } = (pkg && findBundle(pkg, bundle)) ?? {};
    return { package: name, csv, provides };
  });
  const csv = selection.isDescribedByHead ? undefined : selection.description;
  const bundles = [{ package: selection.packageName, csv, provides: apisOfSelection(selection) }, ...companions];
  const shipped = shippedCrds(predicted.flatMap((plan) => plan.bundles));
  const newcomer = { generation: 'v0', namespace, name: subscriptionName } as const;
  const { obstacles, crds } = await checkNewcomer(session, newcomer, { bundles, shipped }, { fresh });
  const managed = groupBy(
    crds.filter(({ manager }) => manager),
    ({ manager }) => manager,
  );
  return [
    ...obstacles.map((obstacle) => blocker(obstacle)),
    ...[...managed].map(([manager, own]) =>
      warning(
        `OLM overwrites ${listOf(
          own.map(({ name }) => name),
          3,
        )}, which ${manager} manages.`,
      ),
    ),
  ];
}
