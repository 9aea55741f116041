import type { Unchecked } from '@/lib/base/check/check';
import type { Loss } from '@/lib/preflight/data-loss';
import { uncheckedRules } from '@/lib/preflight/headline';
import type { PermissionChange } from '@/lib/preflight/permissions';
import { failuresIn, gapsOf, messagesOf, rulesIn, unreadIn, type Review } from '@/lib/preflight/review';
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
  gaps: Unchecked[];
}

/** `review` is that of the available version. */
export function reportExtension(model: ExtensionModel, review: Review | undefined): ExtensionReport {
  const { name, namespace, filter, catalogs, installed, resolution, available, failure } = model;
  const { bundles = [], checks = [], dataLoss } = review ?? {};
  const uncompared = bundles.flatMap(({ permissions }) => permissions.notChecked);
  const unresolved = resolution.outcome === 'unknown' ? [resolution.reason] : [];
  const choice = resolution.outcome === 'resolved' ? resolution.choice : undefined;
  const messages = ['fails', 'not-checked'].flatMap((wanted) =>
    checks.filter(({ outcome }) => outcome === wanted).flatMap(messagesOf),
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
    gained: bundles.some(unreadIn) ? null : bundles.flatMap(({ permissions }) => permissions.gained),
    willFail: rulesIn(failuresIn(checks)),
    losses: dataLoss?.losses ?? [],
    notChecked: [
      ...(unresolved.length > 0 ? ['resolution'] : []),
      ...(uncompared.length > 0 ? ['permissions'] : []),
      ...uncheckedRules(checks),
    ],
    messages: [...new Set([...messages, ...uncompared, ...unresolved])],
    gaps: gapsOf(checks),
  };
}
