import { writeFile } from 'node:fs/promises';
import { Failure, messageOf } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { Backup } from '@/lib/changes/backup';

/** Writes a whole backup to a new file that only its owner can read, and says so. */
export async function saveBackup(file: string, { yaml, resources, gaps }: Backup): Promise<string> {
  if (gaps.length > 0)
    throw new Failure('unknown', `The backup would be incomplete, so none was written. ${gaps.join(' ')}`);
  await writeFile(file, yaml, { flag: 'wx', mode: 0o600 }).catch((error: unknown) => {
    throw new Failure('invalid', `The backup cannot be written to ${file}: ${messageOf(error)}`);
  });
  return `Saved a backup with ${countOf(resources, 'resource')} to ${file}.`;
}
