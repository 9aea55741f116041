import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { compareText } from '@/lib/base/text/words';
import { refuseManyFiles, type FileTree } from '@/lib/catalog/files/file-tree';
import { compareTemplateReleases, releaseInPath, TEMPLATES_FOLDER } from '@/lib/catalog/templates/choice';
import { readText } from '@/server/sources/read-text';

const BUNDLE_PARTS = ['manifests', 'metadata'];
/** Deep enough for `bundles/1.0.0/` and `1.0.0/bundle/`, and no search of a whole home folder. */
const NEIGHBOUR_DEPTH = 2;
const RENDERED_FOLDERS = ['catalogs', 'catalog'];
/** From `operators/NAME/catalog-templates/v4.18/` up to the top of its repository. */
const REPOSITORY_HEIGHT = 4;

/** The files of a folder, one file, or standard input for `-`. */
export function diskTree(location: string): FileTree {
  try {
    if (location === '-' || !statSync(location).isDirectory()) {
      const name = location === '-' ? 'standard input' : location;
      // A pipe can be read only once, and manifests are read again when they are wanted.
      const isFile = location !== '-' && statSync(location).isFile();
      let piped: Promise<string> | undefined;
      const read = (): Promise<string> => (isFile ? readText(location) : (piped ??= readText(location)));
      const neighbours = (): FileTree | undefined => (isFile ? bundlesAround(path.dirname(location)) : undefined);
      const rendered = isFile ? renderedAround(path.dirname(location)) : undefined;
      return { name, paths: [path.basename(location)], read, label: () => name, neighbours, rendered };
    }
    const neighbours = (): FileTree | undefined => bundlesAround(location);
    return { ...folderTree(location, listFiles(location)), neighbours, rendered: renderedAround(location) };
  } catch (error) {
    if (isFailure(error)) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      throw new Failure('not-found', `${location} does not exist.`);
    throw new Failure('invalid', `${location} cannot be read: ${messageOf(error)}`);
  }
}

function folderTree(folder: string, paths: string[]): FileTree {
  const label = (file: string): string => path.join(folder, file);
  return { name: folder, paths, read: (file) => readText(path.resolve(label(file))), label };
}

/** The bundle folders in a template's own folder, or else in the one above, or above its `catalog-templates/`. */
function bundlesAround(folder: string): FileTree | undefined {
  const isNested = path.basename(path.resolve(folder, '..')) === TEMPLATES_FOLDER;
  for (const root of [folder, path.join(folder, isNested ? '../..' : '..')]) {
    const paths = bundleFolders(root, '', NEIGHBOUR_DEPTH).flatMap((bundle) =>
      BUNDLE_PARTS.flatMap((part) =>
        listFiles(path.join(root, bundle, part)).map((file) => `${bundle}${part}/${file}`),
      ),
    );
    if (paths.length > 0) return folderTree(root, paths.sort(compareText));
  }
  return undefined;
}

/** Looks for `catalogs/v4.18/PACKAGE/`, `catalog/PACKAGE/` and their like, and stops at the top of a repository. */
function renderedAround(folder: string): FileTree['rendered'] {
  return (packageName, release) => {
    const folders: string[] = [];
    // An operator's folder is not always named as its package is.
    const names = [packageName];
    for (let root = folder, height = 0; height <= REPOSITORY_HEIGHT; root = path.join(root, '..'), height++) {
      for (const top of RENDERED_FOLDERS.map((name) => path.join(root, name))) {
        const releases = subfoldersOf(top).filter((name) => releaseInPath(name) === name);
        releases.sort((a, b) => Number(b === release) - Number(a === release) || compareTemplateReleases(b, a));
        for (const parent of [...releases.map((name) => path.join(top, name)), top]) {
          // The name comes from a file, so it is looked for in a listing and never joined blindly.
          const inside = subfoldersOf(parent);
          const own = names.find((name) => inside.includes(name));
          if (own) folders.push(path.join(parent, own));
          else if (inside.length === 0 && existsSync(parent)) folders.push(parent);
        }
      }
      if (existsSync(path.join(root, '.git'))) break;
      names.push(path.basename(path.resolve(root)));
    }
    return folders.flatMap((each) => readableTree(each) ?? []);
  };
}

function readableTree(folder: string): FileTree | undefined {
  try {
    return folderTree(folder, listFiles(folder));
  } catch {
    // As with any neighbour, the bundles that it would have given are reported as not found.
    return undefined;
  }
}

function bundleFolders(root: string, relative: string, depth: number): string[] {
  const names = subfoldersOf(path.join(root, relative));
  const deeper = depth === 0 ? [] : names.flatMap((name) => bundleFolders(root, `${relative}${name}/`, depth - 1));
  return BUNDLE_PARTS.every((part) => names.includes(part)) ? [relative, ...deeper] : deeper;
}

function subfoldersOf(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith('.')).map(({ name }) => name);
  } catch {
    // A neighbour that may not be listed is no fault of the template's. Its bundles are reported as not found.
    return [];
  }
}

/** Like opm, it follows links to files but not to folders. Pipes and devices, which might never end, are left out. */
function listFiles(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of readdirSync(path.join(root, folder), { withFileTypes: true })) {
      const relative = folder + entry.name;
      // One file of a repository's own folder is enough for lint to say that opm would trip over it.
      if (entry.isDirectory() && entry.name === '.git') files.push(`${relative}/HEAD`);
      else if (entry.isDirectory()) folders.push(`${relative}/`);
      else if (entry.isFile() || (entry.isSymbolicLink() && !linksToDevice(path.join(root, relative))))
        files.push(relative);
    }
    refuseManyFiles(root, files.length + folders.length);
  }
  return files.sort(compareText);
}

function linksToDevice(link: string): boolean {
  const target = statSync(link, { throwIfNoEntry: false });
  return target !== undefined && !target.isFile() && !target.isDirectory();
}
