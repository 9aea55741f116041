import type { PolicyRule } from '@/lib/base/kube/builtin';
import type { ClusterServiceVersion, CsvSummary, PackageManifest } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText, countOf } from '@/lib/base/text/words';
import { catalogOfManifest } from '@/lib/state/catalogs';
import type { CatalogId } from '@/lib/state/cluster-state';
import { apisOf } from '@/lib/state/csv';
import type { OperatorRow } from '@/lib/state/operator-row';
import { imagesOfCsv, imageWith, isText, type OperandImage } from './images';
import type { FindQuery } from './query';
import { describeGrant, grantFinder, apiGroupsMeantBy, heldRulesIn, type RolesAndBindings } from './rights';

/** An installed operator. An unfinished upgrade has two CSVs, and a stuck install none. */
export interface Searched {
  row: Pick<OperatorRow, 'namespace' | 'name' | 'title' | 'generation' | 'version' | 'package'>;
  csvs: ClusterServiceVersion[];
  /** What its catalog lists for the installed bundles. */
  bundleImages: string[];
  /** Where its resources name the image that is looked for. */
  operands?: OperandImage[];
  /** It runs outside the namespace that is searched, so its own images do not count. */
  onlyOperands?: boolean;
}

export interface OperatorMatch extends Pick<OperatorRow, 'namespace' | 'name' | 'title' | 'generation' | 'version'> {
  package: string | null;
  why: string;
  /** For `can`: the rule that grants it. */
  rule?: PolicyRule;
  /** For `image`: the first version on its route without it. `outlook` says so, or why there is none. */
  clearedBy?: string | null;
  outlook?: string;
  /** For `image`: the first of its resources that name it. */
  operands?: OperandImage[];
  /** Where several are searched. */
  cluster?: string;
}

export interface PackageMatch {
  catalog: CatalogId;
  package: string;
  title: string;
  why: string;
  cluster?: string;
}

export interface FindResult {
  matches: OperatorMatch[];
  /** What the catalogs offer. They do not say what a package may do, so `can` finds none. */
  packages: PackageMatch[];
  /** What could not be searched. With any, no match does not mean that there is none. */
  notChecked: string[];
}

interface Facts {
  names: string[];
  crds: { name: string; kind: string }[];
  images: string[];
  operands?: OperandImage[];
}

const MAX_OPERANDS = 20;

export function findOperators(
  query: FindQuery,
  operators: Searched[],
  rbac: RolesAndBindings,
): Omit<FindResult, 'packages'> {
  const { can } = query;
  const heldRules = heldRulesIn(rbac);
  const held = operators.map(({ csvs }) => (can ? csvs.flatMap(heldRules) : []));
  const allCsvs = operators.flatMap(({ csvs }) => csvs);
  const groups = can ? apiGroupsMeantBy(can, allCsvs, held.flat()) : [];
  const grantIn = can && grantFinder(can, groups);
  const matches = operators.flatMap(({ row, csvs, bundleImages, operands, onlyOperands }, index): OperatorMatch[] => {
    const { namespace, name, title, generation, version } = row;
    const reasons = reasonsFor(query, {
      names: [title, name, row.package ?? '', namespace, ...csvs.map(({ metadata }) => metadata.name)],
      crds: csvs.flatMap(({ spec }) => crdsOf(spec)),
      images: onlyOperands ? [] : [...csvs.flatMap(imagesOfCsv), ...bundleImages],
      operands,
    });
    const grant = reasons && grantIn?.(held[index]!);
    if (!reasons || (can && !grant)) return [];
    const why = [...reasons, ...(can && grant ? [describeGrant(can, grant)] : [])].join(' ');
    const match = { namespace, package: row.package ?? null, why, name, title, generation, version };
    return [{ ...match, rule: grant?.rule, operands: operands?.slice(0, MAX_OPERANDS) }];
  });
  const isUnnamed = can && groups.length === 0 && !/^[/*]/.test(can.resource);
  return {
    matches: matches.sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name)),
    notChecked: isUnnamed ? [`No rule or CRD here names "${can.resource}", so only wildcard rules can match it.`] : [],
  };
}

/** Those whose name starts with the text come first. */
export function findPackages(query: FindQuery, manifests: PackageManifest[]): PackageMatch[] {
  if (query.can) return [];
  const matches = manifests.flatMap((manifest): PackageMatch[] => {
    const facts = factsOfPackage(manifest);
    const why = reasonsFor(query, facts)?.join(' ');
    const { name } = manifest.metadata;
    return why ? [{ catalog: catalogOfManifest(manifest), package: name, title: facts.names[0] ?? name, why }] : [];
  });
  const rank = (match: PackageMatch): number => Number(!match.package.startsWith(query.text ?? ''));
  return matches.sort((a, b) => rank(a) - rank(b) || compareText(a.package, b.package));
}

/** One sentence for each part of the query, or nothing where a part is not met. */
function reasonsFor(
  { text, crd, image }: FindQuery,
  { names, crds, images, operands = [] }: Facts,
): string[] | undefined {
  const owns = (isMeant: (name: string, kind: string) => boolean): string | undefined => {
    const found = crds.find(({ name, kind }) => isMeant(name.toLowerCase(), kind.toLowerCase()));
    return found && `Owns the CRD ${found.name}.`;
  };
  const uses = (part: string): string | undefined => {
    const found = imageWith(part, images);
    return found && `Uses the image ${found}.`;
  };
  const isNamed = (words: string[]): string | undefined => {
    const found = words.map((word) => names.find((name) => name.toLowerCase().includes(word)));
    return found.includes(undefined) ? undefined : `Matches ${[...new Set(found)].join(', ')}.`;
  };
  const reasons = [
    ...(text
      ? [isNamed(text.split(' ')) ?? owns((name, kind) => name.includes(text) || kind === text) ?? uses(text)]
      : []),
    ...(crd ? [owns((name, kind) => [name, kind, name.split('.')[0]].includes(crd))] : []),
    ...(image ? [[uses(image), describeOperands(operands)].filter(Boolean).join(' ') || undefined] : []),
  ];
  return reasons.every((reason) => reason !== undefined) ? reasons : undefined;
}

function describeOperands([first, ...rest]: OperandImage[]): string | undefined {
  if (!first) return undefined;
  const { kind, namespace, name, field, image } = first;
  const more = rest.length > 0 ? `, as ${rest.length > 1 ? 'do' : 'does'} ${countOf(rest.length, 'other field')}` : '';
  return `${kind} ${namespace ? `${namespace}/` : ''}${name} names ${image} in ${field}${more}.`;
}

function crdsOf(summary: CsvSummary | undefined): Facts['crds'] {
  return apisOf(summary, 'owned').flatMap(({ name, kind }) => (isText(name) ? { name, kind: String(kind) } : []));
}

/** From the head of every channel. */
const factsOfPackage = memoize(({ metadata, status }: PackageManifest): Facts => {
  const heads = (status?.channels ?? []).map(({ currentCSVDesc = {} }) => currentCSVDesc);
  return {
    names: [...heads.map(({ displayName }) => displayName), metadata.name].filter(isText),
    crds: heads.flatMap(crdsOf),
    images: heads
      .flatMap((head) => [
        head.annotations?.containerImage,
        ...[(head as { relatedImages?: unknown }).relatedImages].flat(),
      ])
      .filter(isText),
  };
});
