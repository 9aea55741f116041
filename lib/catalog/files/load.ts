import { isError } from '@/lib/base/check/finding';
import { contentLine, type SourceDocument } from '@/lib/base/documents/document';
import { Failure, isFailure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { bundlesWithImage } from '@/lib/catalog/find-bundle';
import { readManifestFile } from '@/lib/catalog/manifests';
import type { Catalog, CatalogFinding, FilePlace } from '@/lib/catalog/model';
import { releasesOf } from '@/lib/catalog/templates/choice';
import { adviceWithFlags, placedSummary } from '@/lib/catalog/unread-files';
import { addBlob, blobSchemaOf } from './blobs';
import { CatalogBuilder } from './catalog-builder';
import { fileFault } from './file-fault';
import type { FileTree } from './file-tree';
import { unignoredPaths } from './index-ignore';
import { ManifestFiles } from './manifest-files';
import { addManifestFolders, addSpareBundles, folderBundlesOf, type FolderBundle } from './manifest-folders';
import { addTemplates } from './operator-templates';
import { ManifestRereader } from './reread-manifests';
import type { BundleSources } from './template-bundles';
import { isRenderable, readTemplate } from './template-files';

export interface LoadOptions {
  /** Without it, descriptions and icons are left out. */
  describe?: boolean;
  /** Where else a template's bundles may be. */
  others?: Catalog[];
  /** Reads a bundle's image, for a template whose bundle is nowhere else. */
  pull?: (image: string) => Promise<Catalog>;
  /** The OpenShift release whose template is rendered, where there are several. The newest by default. */
  release?: string;
  /** For a catalog in which bundles are looked up: keeps the folders that its templates leave out. */
  keepSpareBundles?: boolean;
}

interface Stray {
  path: string;
  finding: CatalogFinding;
}

const IGNORE_IT = 'If the file is no part of the catalog, list it in .indexignore.';
const MAX_FAULTS_NAMED = 20;
/** With no package left, these leave nothing to judge. */
const UNRENDERED = ['template-bundle-not-found', 'release-not-served'];

/**
 * Reads all that can be read, and leaves each fault in `reading`. Files are known by their content: a file-based
 * catalog if any blob names a package, and otherwise templates, bundle folders or package-manifest folders.
 */
export async function loadCatalog(tree: FileTree, options: LoadOptions = {}): Promise<Catalog> {
  const builder = new CatalogBuilder(options.describe ?? true);
  const { findings } = builder.reading;
  const { files, strays } = await scan(tree, builder);
  const isSource = builder.isEmpty && files.csvs.length + files.templates.length > 0;
  if (isSource) await addSources(builder, tree, files, options);
  for (const { place } of isSource ? [] : files.templates) {
    const message = 'This template lies beside a rendered catalog, which is what opm serves.';
    builder.report('unrendered-template', place, message, {
      advice: 'To see what it renders, give olmscope the template alone.',
    });
  }
  for (const { finding } of isSource ? strays.filter(isBrokenSource) : strays) findings.push(finding);
  const catalog = builder.finish();
  const readFile = async (file: string): Promise<string> =>
    tree.read(tree.paths.find((path) => tree.label(path) === file)!);
  // The pieces of a stream share one name, and are no files.
  const hasFiles =
    new Set(tree.paths.slice(0, 2).map((path) => tree.label(path))).size === Math.min(tree.paths.length, 2);
  return withReleases(hasFiles ? { ...catalog, readFile } : catalog, tree, options);
}

const isBrokenSource = ({ path, finding }: Stray): boolean =>
  finding.rule === 'unreadable-file' && /\.(ya?ml|json)$/.test(path);

function withReleases(catalog: Catalog, tree: FileTree, options: LoadOptions): Catalog {
  if (releasesOf(catalog.reading?.templates ?? []).length < 2) return catalog;
  const forRelease = async (release: string): Promise<Catalog> => {
    const other = await loadCatalog(tree, { ...options, release });
    requireContents(other, tree.name);
    return other;
  };
  return { ...catalog, forRelease };
}

/** Adds the blobs to the builder, and sets the rest aside. */
async function scan(tree: FileTree, builder: CatalogBuilder): Promise<{ files: ManifestFiles; strays: Stray[] }> {
  const files = new ManifestFiles();
  const rereader = new ManifestRereader(tree);
  const strays: Stray[] = [];
  for (const path of await unignoredPaths(tree)) {
    const file = tree.label(path);
    const faults: CatalogFinding[] = [];
    const { text, documents } = await documentsOf(tree, path);
    let hasBlobs = false;
    let start = 0;
    for (const document of documents) {
      const { value, problem } = document;
      if (problem?.kind === 'too-large') throw new Failure('too-large', `${file}:${problem.line}: ${problem.message}.`);
      const place = { file, line: problem?.line ?? contentLine(document) };
      const schema = isRecord(value) && blobSchemaOf(value);
      hasBlobs ||= Boolean(schema);
      if (isRenderable(schema)) files.templates.push(readTemplate(path, document, place));
      else if (schema) {
        addBlob(builder, document, place, (name) => {
          start = text.indexOf(document.text, start);
          return rereader.ofBlob(path, start, start + document.text.length, name);
        });
      } else {
        if (builder.isEmpty && isRecord(value)) files.add(path, value, place);
        faults.push(describeStray(document, place));
      }
    }
    // One finding is enough for a file that is something else altogether.
    const gravest = faults.find(({ rule }) => rule === 'unreadable-file') ?? faults[0];
    if (hasBlobs) faults.forEach((finding) => strays.push({ path, finding }));
    else if (gravest) strays.push({ path, finding: { ...gravest, advice: `${gravest.advice} ${IGNORE_IT}` } });
  }
  return { files, strays };
}

/** What catalogs are made from. Where a package has both templates and bundle folders, the templates give its channels. */
async function addSources(
  builder: CatalogBuilder,
  tree: FileTree,
  files: ManifestFiles,
  options: LoadOptions,
): Promise<void> {
  const { describe = true, others = [], pull, release } = options;
  const own = folderBundlesOf(files, tree, describe);
  const { folders, strays } = own.length > 0 ? { folders: own, strays: [] } : await neighboursOf(tree, describe);
  const rendered = renderedCatalogs(tree, describe);
  const covered = await addTemplates(builder, files, { folders, others, rendered, pull }, release);
  // A neighbour's broken file is a fault here only where it may be why a bundle was not found.
  const { findings } = builder.reading;
  if (findings.some(({ rule }) => rule === 'template-bundle-not-found'))
    for (const { finding } of strays.filter(isBrokenSource)) findings.push(finding);
  addManifestFolders(
    builder,
    files,
    own.filter(({ packageName }) => !covered.has(packageName)),
  );
  if (options.keepSpareBundles) addSpareBundles(builder, own);
}

async function neighboursOf(tree: FileTree, describe: boolean): Promise<{ folders: FolderBundle[]; strays: Stray[] }> {
  const neighbours = tree.neighbours?.();
  if (!neighbours) return { folders: [], strays: [] };
  const { files, strays } = await scan(neighbours, new CatalogBuilder(false));
  return { folders: folderBundlesOf(files, neighbours, describe), strays };
}

/** A repository has one for each release, and they are large. So only those that name a wanted image are parsed. */
function renderedCatalogs(tree: FileTree, describe: boolean): BundleSources['rendered'] {
  return async (packages, images, release) => {
    const catalogs: Catalog[] = [];
    let lacking = images;
    for (const rendered of images.length > 0 ? packages.flatMap((name) => tree.rendered?.(name, release) ?? []) : []) {
      for (const path of rendered.paths) {
        const { text } = await documentsOf(rendered, path);
        if (!lacking.some((image) => text.includes(image))) continue;
        catalogs.push(await loadCatalog(rendered, { describe }));
        break;
      }
      lacking = lacking.filter((image) => bundlesWithImage(catalogs, image).length === 0);
      if (lacking.length === 0) break;
    }
    return catalogs;
  };
}

async function documentsOf(
  tree: FileTree,
  path: string,
): Promise<{ text: string; documents: Iterable<SourceDocument> }> {
  try {
    const text = await tree.read(path);
    return { text, documents: readManifestFile(text) };
  } catch (error) {
    if (!isFailure(error, 'invalid')) throw error;
    return {
      text: '',
      documents: [{ problem: { kind: 'invalid', message: error.message, line: 1 }, text: '', line: 1 }],
    };
  }
}

function describeStray({ value, problem, text }: SourceDocument, place: FilePlace): CatalogFinding {
  if (problem) {
    const advice = syntaxAdvice(problem.message, text);
    return fileFault('unreadable-file', place, `This cannot be read: ${problem.message}.`, { advice, isLoss: true });
  }
  if (value === null) {
    const message = 'This document is empty or only a comment, which opm rejects as missing its root schema field.';
    return fileFault('missing-schema', place, message, {
      advice: 'Move a comment below the ---, or remove the spare ---.',
    });
  }
  if (isRecord(value)) {
    const isLoss = 'package' in value || 'defaultChannel' in value;
    return fileFault('missing-schema', place, 'This object has no schema field.', { isLoss });
  }
  const message = `This is ${Array.isArray(value) ? 'a list' : 'plain text'}, and opm reads every file as catalog objects.`;
  return fileFault('not-an-object', place, message, { isLoss: true });
}

function syntaxAdvice(message: string, text: string): string | undefined {
  if (!text) return 'Make it a file that you may read, or remove it.';
  if (/^(<{7}|>{7}) /m.test(text)) return 'Resolve the merge conflict, and remove its marker lines.';
  if (message.startsWith('invalid JSON'))
    return 'Look on that line and the one before for a missing or spare comma, quote or bracket.';
  if (/^ *\t/m.test(text)) return 'Indent with spaces, not tabs.';
  if (/: +>=?\d/.test(text)) return 'Put quotes around a range that starts with >, as in ">=1.0.0 <1.2.0".';
  return undefined;
}

/** Refuses files in which there is nothing at all; with `toShow`, also those with only faults. */
export function requireContents(catalog: Catalog, name: string, { toShow = true, withFlags = false } = {}): void {
  const findings = catalog.reading?.findings ?? [];
  const template = findings.find(({ rule }) => rule === 'unrendered-template');
  const unrendered = findings.filter(({ rule }) => rule === 'invalid-template' || UNRENDERED.includes(rule));
  const fault = findings.find(isError);
  if (catalog.packages.length === 0 && unrendered.length > 0 && (toShow || !fault)) {
    const faults = [...findings.filter(({ rule }) => rule === 'unreadable-file'), ...unrendered];
    const more = faults.length > MAX_FAULTS_NAMED ? [`There are ${faults.length - MAX_FAULTS_NAMED} more.`] : [];
    const advice = withFlags ? adviceWithFlags(faults[0]!) : faults[0]!.advice;
    const lines = [...faults.slice(0, MAX_FAULTS_NAMED).map(placedSummary), ...more, advice];
    throw new Failure('invalid', [`${name} cannot be rendered.`, ...lines].join('\n'));
  }
  if (template && catalog.packages.every(({ bundles }) => bundles.length === 0)) {
    throw new Failure('invalid', `${placedSummary(template)} ${template.advice}`);
  }
  if (catalog.packages.length > 0 || (fault && !toShow)) return;
  const cause = fault
    ? placedSummary(fault)
    : 'Expected a file-based catalog, a template, bundle folders or package manifests.';
  throw new Failure('invalid', `${name} holds no package. ${cause}`);
}

/** What forgiving reading passed over, for a notice. */
export function readingProblems({ reading }: Catalog): string[] {
  return reading?.findings.filter((finding) => isError(finding) || finding.isLoss).map(placedSummary) ?? [];
}
