import { execFile, type ExecFileException } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { MAX_FILE_BYTES } from '@/lib/base/documents/file-size';
import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { remoteBases } from './remote-bases';

const RENDERERS = [
  ['kubectl', 'kustomize'],
  ['kustomize', 'build'],
] as const;
const TIMEOUT_SECONDS = 120;

/** The manifests that a folder's kustomization gives, or the renderer's complaint. Rejects where there is no renderer. */
export async function renderKustomization(
  folder: string,
  allowRemote: boolean,
): Promise<{ text: string } | { complaint: string }> {
  const remote = allowRemote ? [] : await remoteBases(folder);
  if (remote.length > 0) return { complaint: `It would fetch ${listOf(remote)}. To let it, give --allow-remote.` };
  for (const [program, command] of RENDERERS) {
    try {
      const limits = { maxBuffer: MAX_FILE_BYTES, timeout: TIMEOUT_SECONDS * 1000 };
      return { text: (await promisify(execFile)(program, [command, path.resolve(folder)], limits)).stdout };
    } catch (error) {
      const { code, killed, stderr, message } = error as ExecFileException;
      if (code === 'ENOENT') continue;
      const cause = killed ? `it ran past the limit of ${TIMEOUT_SECONDS} seconds.` : stderr?.trim() || message;
      return { complaint: `${program} ${command} failed: ${cause.replace(/\s+/g, ' ')}` };
    }
  }
  throw new Failure(
    'unavailable',
    `${folder} is a kustomization, and neither kubectl nor kustomize is on the PATH to render it. Install one, or pass the rendered manifests.`,
  );
}
