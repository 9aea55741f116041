import { runChecks, uncheckedOf, type Unchecked } from '@/lib/base/check/check';
import { bySeverity, type Finding } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { unreadFiles, unreadFilesOf } from '@/lib/catalog/unread-files';
import { checks } from './checks';
import type { Mirror, MirrorFault, SourceCatalog } from './facts';
import { filterCatalog } from './filter';
import type { ImageSetCatalog, ImageSet } from './image-set';
import { followMirrors, type Followers } from './routes';

export interface MirrorSetting extends Followers {
  sources: SourceCatalog[];
  lint: (catalog: Catalog, others: Catalog[]) => { findings: MirrorCheck['findings'] };
}

export interface MirrorCheck {
  /** Gravest first. */
  findings: (Finding & { title: string })[];
  unchecked: Unchecked[];
  mirrors: Mirror[];
  /** How many of the cluster's operators follow them. */
  followed: number;
}

/** Lint's own advice is for the catalog's author, and whoever mirrors it can only change the filter. */
const ADVICE: Record<string, string> = {
  'multiple-heads': 'Raise maxVersion to the version that joins them.',
  'missing-dependency': 'Add the package that provides it to the image set.',
};

/** Applies an image set as oc-mirror does, lints what is left, and follows each operator through it. */
export function checkImageSet(imageSet: ImageSet, { sources, lint, ...followers }: MirrorSetting): MirrorCheck {
  const { operators } = imageSet.mirror;
  const filtered = operators.flatMap((filter): (Mirror & { faults: MirrorFault[] }) | [] => {
    const source = sourceOf(filter, sources, operators);
    if (!source) return [];
    const names = filter.packages.map(({ name }) => name);
    const unread =
      names.length > 0 ? names.flatMap((name) => unreadFilesOf(source.contents, name)) : unreadFiles(source.contents);
    if (unread.length > 0)
      throw new Failure('invalid', `The catalog is incomplete, so its mirror cannot be checked. ${unread[0]}`);
    return { filter, source, ...filterCatalog(imageSet.apiVersion, filter, source.contents) };
  });
  const { faults, needed, followed } = followMirrors(followers, filtered);
  const results = runChecks(checks, {
    imageSet,
    mirrors: filtered,
    faults: [...filtered.flatMap((each) => each.faults), ...faults],
    needed,
  });
  const catalogs = filtered.map(({ catalog }) => catalog);
  const linted = catalogs
    .flatMap((catalog, at) => lint(catalog, catalogs.toSpliced(at, 1)).findings)
    .filter(({ severity }) => severity !== 'info')
    .map((finding) => ({
      ...finding,
      advice: ADVICE[finding.rule] ?? 'Mirror other versions, or tell its publisher.',
    }));
  const own = results.flatMap(({ title, findings }) => findings.map((finding) => ({ ...finding, title })));
  return {
    findings: [...own, ...linted].sort(bySeverity),
    unchecked: uncheckedOf(results),
    mirrors: filtered,
    followed,
  };
}

/** It names the catalog that was filtered, which may only stand in for the one that the image set names. */
export function describeMirror({ filter, source, catalog: { packages } }: Mirror): string {
  const bundles = packages.reduce((total, pkg) => total + pkg.bundles.length, 0);
  const holds = `the mirror holds ${countOf(bundles, 'bundle')} in ${countOf(packages.length, 'package')}.`;
  return [source.image, source.label].includes(filter.catalog)
    ? `Of ${filter.catalog}, ${holds}`
    : `Of ${source.label}, ${holds} That catalog stands in for ${filter.catalog}, which was not read.`;
}

/** The last part of an image's path, which a mirror registry keeps. */
const repositoryOf = (image: string): string => image.replace(/^.*\/|[:@].*$/g, '');

/** By the catalog that it targets, else by its image, else by the repository's name, else by which has most of its packages. */
function sourceOf(
  filter: ImageSetCatalog,
  sources: SourceCatalog[],
  all: ImageSetCatalog[],
): SourceCatalog | undefined {
  const namesOf = ({ image, label }: SourceCatalog): string[] => (image ? [image, label] : [label]);
  const namedBy = ({ catalog, targetCatalog }: ImageSetCatalog): SourceCatalog | undefined => {
    const repositories = [catalog, targetCatalog ?? catalog].map(repositoryOf);
    return (
      sources.find(({ key, label }) => key !== undefined && label === targetCatalog) ??
      sources.find((source) => namesOf(source).includes(catalog)) ??
      sources.find((source) => namesOf(source).some((name) => repositories.includes(repositoryOf(name))))
    );
  };
  const named = namedBy(filter);
  if (named || (sources.length === 1 && all.every(({ catalog }) => catalog === filter.catalog)))
    return named ?? sources[0];
  const taken = new Set(all.map(namedBy));
  const held = ({ contents }: SourceCatalog): number =>
    filter.packages.filter(({ name }) => findPackage(contents, name)).length;
  return sources.filter((source) => !taken.has(source) && held(source) > 0).sort((a, b) => held(b) - held(a))[0];
}
