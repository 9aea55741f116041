import { listOf } from '@/lib/base/text/words';
import { isInstallableKind } from '@/lib/preflight/checks/unsupported-kind';
import type { Rule } from '../exam';
import { aboutFailure, failuresOf } from '../plan-failure';
import { goBack } from '../repairs/reinstall';

export const unsupportedKind: Rule = (exam) =>
  failuresOf(exam, 'unsupported-kind').map((failure) => {
    const steps = (failure.plan?.status?.plan ?? []).filter(
      ({ status, resource }) =>
        status === 'UnsupportedResource' || (resource?.kind && !isInstallableKind(resource.kind)),
    );
    const shipped = listOf(steps.map(({ resource }) => [resource?.kind, resource?.name].filter(Boolean).join(' ')));
    const about = aboutFailure(failure);
    return {
      cause: 'unsupported-kind',
      ...about,
      summary: shipped
        ? `The bundle ships ${shipped}, and OLM does not install objects of that kind.`
        : 'The bundle ships an object of a kind that OLM does not install.',
      advice: 'This version can never be installed through OLM. Use another version, and tell its author.',
      repairs: goBack(exam, failure.subscriptions),
    };
  });
