import { countOf } from '@/lib/base/text/words';
import { RBAC_KINDS } from '@/lib/preflight/derived-objects';
import { permissionKey } from '@/lib/preflight/gains';
import { reviewPermissions } from '@/lib/preflight/permissions';
import { bundleManifestCheck } from '../manifest-check';
import { csvWith, hopFacts, withoutLabels } from '../preflight';

const MOST_NAMED = 4;

export default bundleManifestCheck({
  rule: 'permissions-gained',
  title: 'Operator gains permissions',
  about: 'A hop gives the operator permissions that it did not have.',
  severity: 'info',
  advice: 'Remove those that it does not need, and name the rest in the release notes.',
  hop: {
    aspect({ csv, objects }) {
      const { permissions, clusterPermissions, deployments = [] } = csv.spec?.install?.spec ?? {};
      const accounts = deployments.map(({ name, spec }) => {
        const { serviceAccountName } = spec?.template?.spec ?? {};
        return { name, spec: { template: { spec: { serviceAccountName } } } };
      });
      // A role's labels can add it to one of Kubernetes' own.
      const roles = objects
        .filter(({ kind }) => RBAC_KINDS.includes(kind))
        .map((role) =>
          Object.keys(role.metadata.labels ?? {}).some((key) => key.includes('aggregate-to'))
            ? role
            : withoutLabels(role),
        );
      return [csvWith({ install: { spec: { permissions, clusterPermissions, deployments: accounts } } }), ...roles];
    },
    *run(after, before) {
      if (after === before) return;
      const { bundle, cluster } = hopFacts(after, before);
      const gained = reviewPermissions(bundle, cluster).gained.sort((a, b) => b.dangers.length - a.dangers.length);
      if (gained.length === 0) return;
      const more = gained.length > MOST_NAMED ? [`and ${gained.length - MOST_NAMED} more`] : [];
      const named = [...gained.slice(0, MOST_NAMED).map(permissionKey), ...more];
      yield { summary: `The operator gains ${countOf(gained.length, 'permission')}: ${named.join('; ')}.` };
    },
  },
});
