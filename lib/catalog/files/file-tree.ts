import { Failure } from '@/lib/base/errors';

const MAX_CATALOG_FILES = 200_000;

export function refuseManyFiles(name: string, count: number): void {
  if (count <= MAX_CATALOG_FILES) return;
  throw new Failure('too-large', `${name} is over the limit of ${MAX_CATALOG_FILES.toLocaleString('en')} files.`);
}

/** Files on disk, or dropped on the page. */
export interface FileTree {
  /** What messages call the whole. */
  name: string;
  /** Relative, with forward slashes. */
  paths: string[];
  read(path: string): Promise<string> | string;
  /** What messages call one file. */
  label(path: string): string;
  /** The bundle folders around it, in which a template that was given alone finds its bundles. */
  neighbours?(): FileTree | undefined;
  /** What the same repository has rendered of a package: first for that OpenShift release, then the newest. */
  rendered?(packageName: string, release?: string): FileTree[];
  /** Its reference, where it is a bundle image. */
  image?: string;
}

/** Empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
