import { listOf } from '@/lib/base/text/words';
import { isInstallableKind } from '@/lib/preflight/checks/unsupported-kind';
import { doctorCheck } from '../check';
import { aboutFailure, failuresOf } from '../plan-failure';
import { goBack } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'unsupported-kind',
  title: 'Bundle ships an unsupported kind',
  about: 'The bundle ships a kind that OLM does not install.',
  severity: 'error',
  advice: 'This version can never be installed through OLM. Use another version, and tell its author.',
  order: 180,
  planMessage: /the InstallPlan contains invalid data/,
  inNamespace: (facts) =>
    failuresOf(facts, 'unsupported-kind').map((failure) => {
      const steps = (failure.plan?.status?.plan ?? []).filter(
        ({ status, resource }) =>
          status === 'UnsupportedResource' || (resource?.kind && !isInstallableKind(resource.kind)),
      );
      const shipped = listOf(steps.map(({ resource }) => [resource?.kind, resource?.name].filter(Boolean).join(' ')));
      const about = aboutFailure(failure);
      return {
        ...about,
        summary: shipped
          ? `The bundle ships ${shipped}, and OLM does not install objects of that kind.`
          : 'The bundle ships an object of a kind that OLM does not install.',
        repairs: goBack(facts, failure.subscriptions),
      };
    }),
});
