import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { setUrlParams, withParams, type Params } from '@/components/data/url-state';
import { findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { lintCatalog, type LintReport } from '@/lib/features/lint/lint';
import type { CatalogChoice } from '@/lib/features/workbench/views';
import type { Edit } from '@/lib/features/workbench/what-if/edit';
import { WHAT_IF_FIELDS } from '@/lib/features/workbench/what-if/typed';
import { useManifestLint } from './use-manifest-lint';
import { useWhatIf, type WhatIf } from './use-what-if';

/** What every tool works on. With a what-if under way, `catalog` and `pkg` are as they would be. */
export interface Bench {
  choice: CatalogChoice;
  catalog: Catalog;
  /** The catalog before the what-if. */
  source: Catalog;
  /** The package that the URL names, which may be in another catalog alone. */
  packageName?: string;
  pkg?: CatalogPackage;
  /** The package before the what-if. */
  original?: CatalogPackage;
  /** The one that `pkg` shows. */
  edit?: Edit;
  whatIf: WhatIf;
  /** Further catalogs that may provide dependencies. */
  others: Catalog[];
  report: LintReport;
  /** Why the report lacks the checks of the package's manifests, where it does. */
  manifestsNote?: string;
}

const cleared = (names: readonly string[]): Params => Object.fromEntries(names.map((name) => [name, undefined]));

export const NO_WHAT_IF = cleared(WHAT_IF_FIELDS);

/** As `setUrlParams`, but Back returns to what was shown before. */
export function goTo(params: Params): void {
  window.history.pushState(null, '', `?${withParams(new URLSearchParams(window.location.search), params)}`);
}

/** Forgets all that belonged to the package before. */
export function choosePackage(name: string | undefined, further: Params = {}): void {
  goTo({ ...NO_WHAT_IF, ...cleared(['version', 'channel', 'from', 'to', 'stay']), package: name, ...further });
}

/** Selects a version on the graph, and keeps the what-if where the package stays the same. */
export function showOnGraph({ packageName }: Bench, name: string, version?: string): void {
  if (name === packageName) setUrlParams({ version, channel: undefined });
  else choosePackage(name, { version });
}

export function useBench(choice: CatalogChoice, source: Catalog, others: Catalog[]): Bench {
  const query = useSearchParams();
  const packageName = query.get('package') ?? (source.packages.length === 1 ? source.packages[0]!.name : undefined);
  const original = findPackage(source, packageName);
  const whatIf = useWhatIf(choice, source, original);
  const { rendered } = whatIf;
  const edited = useMemo(() => {
    if (!rendered) return { catalog: source, pkg: original };
    const { pkg, edit } = rendered;
    return {
      catalog: { ...source, packages: source.packages.map((each) => (each === original ? pkg : each)) },
      pkg,
      edit,
    };
  }, [source, original, rendered]);
  const { linted, note: manifestsNote } = useManifestLint(choice, source, original, Boolean(edited.edit));
  const report = useMemo(
    () => lintCatalog(edited.catalog, others, linted && [linted]),
    [edited.catalog, others, linted],
  );
  return { choice, source, packageName, original, others, report, manifestsNote, whatIf, ...edited };
}
