import { lossesIn, type Loss } from '@/lib/preflight/data-loss';
import { gapsOf, unreadIn, type Gap } from '@/lib/preflight/gaps';
import type { PermissionChange } from '@/lib/preflight/permissions';
import { allChecks, causesOf, checksOf, type ExtensionPreflight } from '@/lib/preflight/v1/extension-preflight';
import { explainFailure } from '@/lib/resolver/v1/explain';
import type { ExtensionModel } from '@/lib/state/extensions';

/** One entry of `olmscope extensions --json`. */
export interface ExtensionReport {
  name: string;
  namespace: string;
  package: string;
  /** The spec's version or range. */
  version: string | null;
  installed: string | null;
  resolved: { bundle: string; version: string; catalog: string } | null;
  /** Why OLM v1 fails to pick a bundle for the spec as it stands, or reports that it cannot install it. */
  failure: string | null;
  available: string | null;
  held: boolean;
  /** Null where the manifests were not read. */
  gained: PermissionChange[] | null;
  willFail: string[];
  losses: Loss[];
  notChecked: string[];
  /** The sentences behind `willFail`, `losses` and `notChecked`. */
  messages: string[];
  /** Those of the checks that should have been possible on this source. */
  gaps: Gap[];
}

/** `preflight` is that of the available version. */
export function reportExtension(
  model: ExtensionModel,
  preflight: ExtensionPreflight | undefined,
  isLive: boolean,
): ExtensionReport {
  const { name, namespace, filter, catalogs, installed, resolution, available, failure } = model;
  const checked = preflight ?? { hops: [] };
  const uncompared = checked.hops.flatMap(({ permissions }) => permissions.notChecked);
  const unresolved = resolution.outcome === 'unknown' ? [resolution.reason] : [];
  const choice = resolution.outcome === 'resolved' ? resolution.choice : undefined;
  const lost = allChecks(checked).filter(({ dataLoss }) => dataLoss?.losses.length);
  const messages = [...checksOf(checked, 'fails'), ...lost, ...checksOf(checked, 'not-checked')].flatMap(
    (check) => check.messages,
  );
  return {
    name,
    namespace,
    package: filter.packageName ?? '',
    version: filter.version || null,
    installed: installed?.version ?? null,
    resolved: choice ? { bundle: choice.bundle.name, version: choice.bundle.version, catalog: choice.catalog } : null,
    failure:
      resolution.outcome === 'failed'
        ? explainFailure(filter, catalogs, installed, resolution).summary
        : (failure?.message ?? null),
    available: available?.bundle.version ?? null,
    held: model.hold !== undefined,
    gained: checked.hops.some(unreadIn) ? null : checked.hops.flatMap(({ permissions }) => permissions.gained),
    willFail: causesOf(checked, 'fails'),
    losses: lossesIn(lost),
    notChecked: [
      ...(unresolved.length > 0 ? ['resolution'] : []),
      ...(uncompared.length > 0 ? ['permissions'] : []),
      ...causesOf(checked, 'not-checked'),
    ],
    messages: [...new Set([...messages, ...uncompared, ...unresolved])],
    gaps: gapsOf(checked.hops, preflight?.otherOwners.affectsNotChecked ?? [], isLive),
  };
}
