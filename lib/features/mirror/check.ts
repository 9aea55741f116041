import { SEVERITIES, type Finding } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { unreadFiles, unreadFilesOf } from '@/lib/catalog/unread-files';
import type { NamespaceInput, Replaced } from '@/lib/state/catalog-swap';
import { checkInstalled } from './check-installed';
import { filterCatalog } from './filter';
import type { MirrorFinding } from './finding';
import type { CatalogFilter, ImageSet } from './image-set';

/** A whole catalog, as it is before the filter. */
export interface SourceCatalog extends Replaced {
  /** Images and names by which an image set may refer to it. */
  aliases: string[];
}

export interface MirrorCheckInput {
  imageSet: ImageSet;
  sources: SourceCatalog[];
  /** The cluster that the mirror is for. */
  namespaces?: NamespaceInput[];
  lint: (catalog: Catalog, others: Catalog[]) => { findings: Finding[] };
}

export interface MirrorCheck {
  /** Gravest first. */
  findings: MirrorFinding[];
  /** What each of the image set's catalogs becomes. */
  mirrors: { image: string; source: SourceCatalog; catalog: Catalog }[];
}

/** Applies an image set as oc-mirror does, lints what is left, and follows each Subscription through it. */
export function checkImageSet({ imageSet, sources, namespaces = [], lint }: MirrorCheckInput): MirrorCheck {
  const findings: MirrorFinding[] = [];
  const { operators } = imageSet.mirror;
  const mirrors = operators.flatMap((filter) => {
    const source = sourceOf(filter, sources, operators);
    if (!source) {
      const message = `None of the catalogs given is ${filter.catalog}, so its part of the image set was not checked.`;
      findings.push({ rule: 'not-checked', severity: 'error', package: null, channel: null, message });
      return [];
    }
    const names = filter.packages.map(({ name }) => name);
    const unread =
      names.length > 0 ? names.flatMap((name) => unreadFilesOf(source.contents, name)) : unreadFiles(source.contents);
    if (unread.length > 0)
      throw new Failure('invalid', `The catalog is incomplete, so its mirror cannot be checked. ${unread[0]}`);
    const filtered = filterCatalog(imageSet.apiVersion, filter, source.contents);
    findings.push(...filtered.findings);
    return { image: filter.catalog, source, catalog: filtered.catalog };
  });
  for (const { catalog } of mirrors) {
    const others = mirrors.map((mirror) => mirror.catalog).filter((other) => other !== catalog);
    const faults = lint(catalog, others).findings.filter(({ severity }) => severity !== 'info');
    findings.push(...faults.map(asMirrorFinding));
  }
  findings.push(...checkInstalled(namespaces, mirrors));
  const rank = ({ severity }: MirrorFinding): number => SEVERITIES.indexOf(severity);
  return { findings: findings.sort((a, b) => rank(a) - rank(b)), mirrors };
}

export function describeMirror({ image, catalog: { packages } }: MirrorCheck['mirrors'][number]): string {
  const bundles = packages.reduce((total, pkg) => total + pkg.bundles.length, 0);
  return `Of ${image}, the mirror holds ${countOf(bundles, 'bundle')} in ${countOf(packages.length, 'package')}.`;
}

/** Lint's own advice is for the catalog's author, and whoever mirrors it can only change the filter. */
const ADVICE: Record<string, string> = {
  'multiple-heads': 'Raise maxVersion to the version that joins them.',
  'missing-dependency': 'Add the package that provides it to the image set.',
};

function asMirrorFinding({ rule, severity, subject: { package: name, channel }, summary }: Finding): MirrorFinding {
  const advised = [summary, ADVICE[rule]].filter(Boolean).join(' ');
  return { rule, severity, package: name ?? null, channel: channel ?? null, message: advised };
}

/** The last part of an image's path, which a mirror registry keeps. */
const repositoryOf = (image: string): string => image.replace(/^.*\/|[:@].*$/g, '');

/** By the CatalogSource that it targets, else by its image, else by the repository's name, else by which catalog has most of its packages. */
function sourceOf(filter: CatalogFilter, sources: SourceCatalog[], all: CatalogFilter[]): SourceCatalog | undefined {
  const namedBy = ({ catalog, targetCatalog }: CatalogFilter): SourceCatalog | undefined => {
    const repositories = [catalog, targetCatalog ?? catalog].map(repositoryOf);
    return (
      sources.find(({ key }) => key !== undefined && key === targetCatalog) ??
      sources.find(({ aliases }) => aliases.includes(catalog)) ??
      sources.find(({ aliases }) => aliases.some((alias) => repositories.includes(repositoryOf(alias))))
    );
  };
  const named = namedBy(filter);
  if (named || (all.length === 1 && sources.length === 1)) return named ?? sources[0];
  const taken = new Set(all.map(namedBy));
  const held = ({ contents }: SourceCatalog): number =>
    filter.packages.filter(({ name }) => findPackage(contents, name)).length;
  return sources.filter((source) => !taken.has(source) && held(source) > 0).sort((a, b) => held(b) - held(a))[0];
}
