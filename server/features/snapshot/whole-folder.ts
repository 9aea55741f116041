import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';

const STAGING_PREFIX = '.olmscope-unfinished-';
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const ABANDONED_AFTER_MS = 3600_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What a killed run left behind is hidden, and does not count. */
export function requireEmpty(folder: string): void {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    throw new Failure('invalid', `The folder ${folder} cannot be used: ${messageOf(error)}`);
  }
  if (names.some((name) => !name.startsWith(STAGING_PREFIX))) {
    throw new Failure('invalid', `${folder} is not empty. Name a new folder with -o.`);
  }
}

/**
 * Writes all of the files or none. They are staged in a hidden folder, which then becomes `folder`. A folder that
 * exists may be a mount, or someone's working directory, so there the files are moved in, in their order.
 */
export function writeWholeFolder(folder: string, files: Map<string, Iterable<string>>): void {
  const exists = existsSync(folder);
  const parent = exists ? folder : path.dirname(path.resolve(folder));
  const staging = path.join(parent, `${STAGING_PREFIX}${HOST}-${process.pid}`);
  const tops = new Set([...files.keys()].map((name) => name.split(path.sep)[0]!));
  // Nothing here waits, so a signal that has a listener cannot come between two steps.
  const defer = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, defer);
  try {
    for (const place of new Set([parent, path.dirname(path.resolve(folder))])) removeAbandoned(place);
    for (const [name, parts] of files) writeParts(path.join(staging, name), parts);
    requireEmpty(folder);
    if (!exists) renameSync(staging, folder);
    else for (const name of tops) renameSync(path.join(staging, name), path.join(folder, name));
  } catch (error) {
    throw isFailure(error) ? error : new Failure('invalid', `${folder} cannot be written: ${messageOf(error)}`);
  } finally {
    if (existsSync(staging)) rmSync(staging, { recursive: true });
    for (const signal of SIGNALS) process.off(signal, defer);
  }
}

/** What a killed run staged holds a cluster's objects. A run on another host, which shares the folder, is given an hour. */
function removeAbandoned(parent: string): void {
  try {
    for (const name of readdirSync(parent).filter((each) => each.startsWith(STAGING_PREFIX))) {
      const staging = path.join(parent, name);
      const [host, pid] = name.slice(STAGING_PREFIX.length).split('-');
      const isOld = Date.now() - statSync(staging).mtimeMs > ABANDONED_AFTER_MS;
      if (isOld || !pid || (host === HOST && !isAnotherProcess(Number(pid)))) rmSync(staging, { recursive: true });
    }
  } catch {
    // What is someone else's, as in /tmp, is no reason to fail this snapshot.
  }
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function writeParts(file: string, parts: Iterable<string>): void {
  mkdirSync(path.dirname(file), { recursive: true });
  const descriptor = openSync(file, 'wx', 0o600);
  try {
    for (const part of parts) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}
