import type { Bundle } from '@/lib/catalog/model';
import { findBundle, findPackage } from '@/lib/catalog/model';
import type { CatalogInput, CsvInput, ResolverInput, SubscriptionInput } from './input';
import type { ResolvedBundle } from './result';

/** Adds the Subscription, or replaces the one of its name. */
export function withSubscription(input: ResolverInput, subscription: SubscriptionInput): ResolverInput {
  return { ...input, subscriptions: [...withoutSubscription(input, subscription.name).subscriptions, subscription] };
}

function withoutSubscription(input: ResolverInput, name: string): ResolverInput {
  return { ...input, subscriptions: input.subscriptions.filter((subscription) => subscription.name !== name) };
}

export function withCsv(input: ResolverInput, csv: CsvInput): ResolverInput {
  return { ...input, csvs: [...withoutCsv(input, csv.name).csvs, csv] };
}

export function withoutCsv(input: ResolverInput, name: string): ResolverInput {
  return { ...input, csvs: input.csvs.filter((csv) => csv.name !== name) };
}

export function withCatalog(input: ResolverInput, catalog: CatalogInput): ResolverInput {
  return { ...input, catalogs: [...withoutCatalog(input, catalog.key).catalogs, catalog] };
}

function withoutCatalog(input: ResolverInput, key: string): ResolverInput {
  return { ...input, catalogs: input.catalogs.filter((catalog) => catalog.key !== key) };
}

/** The CSV that the bundle becomes once it is installed. */
export function csvOfBundle(packageName: string, bundle: Bundle): CsvInput {
  const { name, version, release, provides, requires, labels, otherProperties } = bundle;
  return { name, packageName, version, release, provides, requires, labels, otherProperties, phase: 'Succeeded' };
}

/** The namespace once the plan has succeeded. Each new dependency then has a Subscription of its own. */
export function afterPlan(input: ResolverInput, plan: ResolvedBundle[]): ResolverInput {
  const gone = new Set(plan.flatMap(({ bundle, replaces }) => [bundle, replaces?.name]));
  const installed = plan.flatMap((planned) => {
    const contents = input.catalogs.find(({ key }) => key === planned.catalog)?.contents;
    const pkg = contents && findPackage(contents, planned.package);
    const bundle = pkg && findBundle(pkg, planned.bundle);
    return bundle ? [csvOfBundle(planned.package, bundle)] : [];
  });
  const byPackage = new Map(plan.map((planned) => [planned.package, planned]));
  const moved = input.subscriptions.map((subscription) => {
    const planned = byPackage.get(subscription.package);
    return planned ? { ...subscription, installedCsv: planned.bundle } : subscription;
  });
  const generated = plan
    .filter(({ isNewDependency }) => isNewDependency)
    .map(({ subscription: name, package: pkg, catalog, channel, bundle }) => ({
      name,
      package: pkg,
      catalog,
      channel,
      installedCsv: bundle,
    }));
  return {
    ...input,
    subscriptions: [...moved, ...generated],
    csvs: [...csvsThatCount(input).filter(({ name }) => !gone.has(name)), ...installed],
  };
}

/** With fail-forward, OLM overlooks a CSV whose chain of replacements ends in a Failed one, so that one can be upgraded. */
export function csvsThatCount({ csvs, failForward }: ResolverInput): CsvInput[] {
  return failForward ? withoutReplaced(csvs, ({ phase }) => phase === 'Failed') : csvs;
}

/** Drops each CSV that is being replaced, where the newest CSV of its chain passes the test. */
export function withoutReplaced(csvs: CsvInput[], test: (newest: CsvInput) => boolean): CsvInput[] {
  if (csvs.length < 2) return csvs;
  const byName = new Map(csvs.map((csv) => [csv.name, csv]));
  const replaced = new Set(csvs.map(({ replaces }) => replaces));
  const dropped = new Set<CsvInput>();
  for (const newest of csvs.filter((csv) => !replaced.has(csv.name) && test(csv))) {
    let older = byName.get(newest.replaces ?? '');
    for (; older && !dropped.has(older); older = byName.get(older.replaces ?? '')) dropped.add(older);
  }
  return csvs.filter((csv) => !dropped.has(csv));
}
