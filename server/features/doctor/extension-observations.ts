import type { Examination } from '@/lib/features/doctor/exam';
import { diagnoseExtensions } from '@/lib/features/doctor/extensions/diagnose-extensions';
import { reviewExtension, requestFor } from '@/server/preflight/v1/review-extension';
import type { Session } from '@/server/session/session';

export function extensionObservations(
  session: Session,
  examination: Examination,
): ReturnType<typeof diagnoseExtensions> {
  return diagnoseExtensions({
    ...examination,
    preflight: (model, hops) => reviewExtension(session, requestFor(model, hops)),
  });
}
