import { Failure } from '@/lib/base/errors';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import { extensionRuns, goBackSteps } from '@/lib/changes/v1/extension';
import { installerSteps } from '@/lib/changes/v1/installer';
import { afterOwnSteps, extendsInstaller } from '@/lib/features/extensions/upgrade';
import { describeFailures, refusalIn } from '@/lib/preflight/review';
import { describeDangers, describeUnchecked } from '@/lib/preflight/v1/extension-review';
import { explainFailure } from '@/lib/resolver/v1/explain';
import { resolveExtension } from '@/lib/resolver/v1/resolve';
import { previousVersionOf, requireExtension } from '@/lib/state/extensions';
import type { OperatorId } from '@/lib/state/operator';
import { freshSession } from '@/server/preflight/reads';
import { reviewExtension, requestFor } from '@/server/preflight/v1/review-extension';
import { readExtension, stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

/** OLM v1 can downgrade in place, but holds the old CRDs to the same safety check as any new ones. */
export async function buildExtensionGoBack(
  session: Session,
  { name }: OperatorId,
  { isOffer = false } = {},
): Promise<Change> {
  const model = isOffer
    ? requireExtension(await stateWithClusterCatalogs(session), name)
    : await readExtension(session, { name });
  const { namespace, extension, filter, catalogs, installed } = model;
  const version = previousVersionOf(model);
  if (!version || !installed)
    throw new Failure('not-found', `No approval says from which version ${name} was upgraded.`);
  const title = `Go back to ${name} ${version}`;
  const refused = (reason: string): string =>
    `${reason} Nothing is changed. Upgrade to a later version instead, or clear the obstacle first.`;
  const old = { ...filter, version };
  const picked = resolveExtension(old, catalogs);
  if (picked.outcome === 'unknown')
    return { title, steps: [], refusal: refused(`Whether ${version} could return is unknown. ${picked.reason}`) };
  if (picked.outcome === 'failed')
    return { title, steps: [], refusal: refused(explainFailure(old, catalogs, undefined, picked).summary) };

  const preflight = await reviewExtension(
    isOffer ? session : freshSession(session),
    requestFor(model, [picked.choice]),
  );
  const checked = afterOwnSteps(preflight);
  const { installer } = preflight;
  const failures = describeFailures(checked.checks);
  const unread = preflight.bundles[0]?.unread;
  const obstacle =
    failures.length > 0
      ? `${version} could not return. ${failures.join(' ')}`
      : unread
        ? `Whether ${version} could return is unknown. ${unread}`
        : refusalIn(checked.checks);
  const rights =
    installer?.needs.known && extendsInstaller(preflight) ? installerSteps(name, installer, installer.needs.value) : [];
  const change: Change = {
    title,
    steps: [...rights, ...goBackSteps(extension, version)],
    refusal: obstacle && refused(obstacle),
    consequences: [
      `OLM v1 replaces ${installed.version} with ${version}, and the extension stays pinned there.`,
      ...describeDangers(checked),
      'Whatever the newer version changed in the workloads and data that it manages is not undone.',
      ...describeUnchecked(checked),
    ],
    confirmByTyping: name,
    record: { action: 'go-back', namespace, package: filter.packageName ?? name, from: installed.version, to: version },
    expected: [extensionRuns(name, version)],
  };
  return warnWhereManaged(await session.state(), withDataLoss(change, [checked], name));
}
