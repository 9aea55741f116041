import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import type { KubeObject } from '@/lib/base/kube/objects';
import { gitOpsWarning } from '@/lib/state/gitops-manager';
import type { Change } from './change';

/** Adds the GitOps warning to a change of `object`, and `edited`, if there is one, as the manifest to commit. */
export function withGitOpsWarning(change: Change, object: KubeObject, edited?: KubeObject): Change {
  const warning = gitOpsWarning(object);
  if (!warning) return change;
  const toCommit = edited ? [{ title: 'The YAML to commit', object: cleanManifest(edited) }] : [];
  return {
    ...change,
    consequences: [warning, ...(change.consequences ?? [])],
    attachments: [...toCommit, ...(change.attachments ?? [])],
  };
}
