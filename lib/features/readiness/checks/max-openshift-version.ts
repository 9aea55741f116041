import { unknown } from '@/lib/base/check/fact';
import { maximumAgainst } from '@/lib/state/max-openshift';
import { readinessCheck } from '../facts';

export default readinessCheck({
  rule: 'max-openshift-version',
  title: 'Blocks the OpenShift upgrade',
  about:
    '`olm.maxOpenShiftVersion` is below the target. As on OpenShift, a second value or one that is not `MAJOR.MINOR` blocks every upgrade. For an extension, so do `4.21.0` and `v4.21`.',
  severity: 'error',
  advice: 'Upgrade the operator before the cluster.',
  *run({ subject, candidate, version, upgrade }) {
    if (!version || !upgrade.openShift) return;
    const fault = maximumAgainst(version.maxOpenShift, upgrade.openShift, candidate.generation);
    if (fault) yield { subject, summary: `${version.version} ${fault}.` };
    else if (candidate.unread && version === candidate.installed) yield unknown(candidate.unread);
  },
});
