import { versionsOf } from '@/lib/base/kube/schema';
import { listOf } from '@/lib/base/text/words';
import { crdSubject, forEachUpdate, storedVersionsOf } from '../crd-replacements';
import { bundleCheck, fails, passes } from '../upgrade-check';

/** Mirrors `SafeStorageVersionUpgrade`: a stored version must stay listed, though it need not be served. */
export default bundleCheck({
  rule: 'crd-stored-version',
  title: 'CRD drops a stored version',
  about: 'A new CRD no longer lists a version that is in `status.storedVersions`.',
  severity: 'error',
  advice: 'Migrate the resources, and remove the version from status.storedVersions first.',
  under: 'v0',
  run: ({ bundle, cluster }) =>
    forEachUpdate(bundle, cluster, (existing, planned) => {
      const listed = versionsOf(planned).map(({ name }) => name);
      const dropped = storedVersionsOf(existing).filter((version) => !listed.includes(version));
      if (dropped.length === 0) return [passes('Every stored version stays in its CRD.')];
      const summary = `${planned.metadata.name} drops ${listOf(dropped)}, which the cluster lists as stored.`;
      return [fails('the CRD drops a stored version', summary, crdSubject(planned))];
    }),
});
