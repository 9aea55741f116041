import { findingsOf } from '@/lib/base/check/check';
import { isFailure } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import type { Change } from '@/lib/changes/change';
import { gitOpsWarning } from '@/lib/changes/gitops-manager';
import { holdOperatorChange, releaseChange } from '@/lib/changes/hold';
import { warnWhereManaged } from '@/lib/changes/managed';
import { afterOwnSteps, upgradeChange, wayTo } from '@/lib/features/extensions/upgrade';
import type {
  ApprovalOutcome,
  ExtensionReviewView,
  WaitingExtension,
  WaitingExtensionsView,
} from '@/lib/features/extensions/views';
import { headlineOf } from '@/lib/preflight/headline';
import { gapsOf } from '@/lib/preflight/review';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { isPin } from '@/lib/resolver/v1/version-range';
import { requireExtension, extensionModels, extensionsIn, type ExtensionModel } from '@/lib/state/extensions';
import { needsOverride } from '@/lib/state/window';
import { applyChange } from '@/server/changes/apply-change';
import { freshSession } from '@/server/preflight/reads';
import { reviewExtension, requestFor } from '@/server/preflight/v1/review-extension';
import { readWindowOf } from '@/server/preflight/window';
import { readExtension, stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

const MAX_ATTEMPTS = 3;

interface Shown {
  name: string;
  uid: string;
}

interface Upgrade extends Shown {
  version: string;
  reason?: string;
  ticket?: string;
  windowOverride?: string;
}

export async function waitingExtensions(
  session: Session,
  { namespace }: { namespace?: string },
): Promise<WaitingExtensionsView> {
  const state = await session.state();
  const models = extensionModels(state, namespace);
  const waiting = models
    .filter(({ isWaiting }) => isWaiting)
    .map(async (model) =>
      describeWaiting(session, model, await reviewExtension(session, requestFor(model, [model.available!]))),
    );
  const gaps = models.flatMap(({ resolution, installed, filter }) =>
    resolution.outcome === 'unknown' && installed && filter.version ? [resolution.reason] : [],
  );
  const { status, reason } = extensionsIn(state);
  const unlisted = status === 'failed' && reason ? [reason] : [];
  return { extensions: await Promise.all(waiting), gaps: [...new Set([...unlisted, ...gaps])] };
}

async function describeWaiting(
  session: Session,
  model: ExtensionModel,
  preflight: ExtensionReview,
): Promise<WaitingExtension> {
  const { name, namespace, extension, installed, available, filter, hold } = model;
  return {
    name,
    namespace,
    uid: extension.metadata.uid ?? '',
    generation: extension.metadata.generation ?? 0,
    from: installed!.version,
    to: available!.bundle.version,
    range: isPin(filter.version) ? undefined : filter.version,
    hold,
    window: await readWindowOf(session, namespace, [extension]),
    headline: headlineOf(afterOwnSteps(preflight)),
    needsPreview: reasonToPreview(model, preflight) !== undefined,
    permission: await session.permission({ verb: 'patch', type: CLUSTER_EXTENSIONS, name }),
  };
}

/** One click may only raise a pin. Anything more is shown as a change first. */
function reasonToPreview(model: ExtensionModel, preflight: ExtensionReview): string | undefined {
  if (gitOpsWarning(model.extension)) return 'GitOps manages it';
  const doubt = findingsOf(preflight.checks)[0]?.summary ?? gapsOf(preflight.checks)[0]?.reason;
  if (doubt) return doubt;
  return isPin(model.filter.version) ? undefined : 'it replaces a range';
}

export async function extensionReview(
  session: Session,
  { name, version }: { name: string; version?: string },
): Promise<ExtensionReviewView> {
  const model = requireExtension(await stateWithClusterCatalogs(session), name);
  const next = model.incoming ?? model.available;
  const hops = version ? wayTo(model, version).hops : next ? [next] : [];
  if (hops.length === 0) {
    const { resolution } = model;
    const reason = resolution.outcome === 'unknown' ? resolution.reason : 'OLM v1 has no next version to move it to.';
    return { hops: [], deletedCrds: [], reason };
  }
  const preflight = await reviewExtension(session, requestFor(model, hops));
  return {
    hops: afterOwnSteps(preflight).bundles,
    deletedCrds: preflight.deletedCrds,
  };
}

async function prepareUpgrade(
  session: Session,
  model: ExtensionModel,
  { version, reason, ticket, windowOverride, at }: Upgrade & { at: string },
): Promise<{ change: Change; preflight: ExtensionReview }> {
  const way = wayTo(model, version);
  const preflight = await reviewExtension(freshSession(session), requestFor(model, way.hops));
  const by = await session.cluster.whoAmI().catch(() => undefined);
  const window = await readWindowOf(session, model.namespace, [model.extension]);
  const note = { by, at, reason, ticket, windowOverride: needsOverride(window) ? windowOverride : undefined };
  const change = upgradeChange(model, way, preflight, note);
  const isOutside = needsOverride(window) && !windowOverride;
  const refusal = change.refusal ?? (isOutside ? `${window.summary} To upgrade now, give a reason.` : undefined);
  return { change: { ...change, refusal }, preflight };
}

export async function buildUpgrade(session: Session, request: Upgrade & { at: string }): Promise<Change> {
  const { change } = await prepareUpgrade(session, await readExtension(session, request), request);
  return warnWhereManaged(await session.state(), change);
}

/** Each attempt reads the extension and patches that very version of it, so a second admin's edit or hold always wins. */
export async function approve(session: Session, request: Upgrade & { generation: number }): Promise<ApprovalOutcome> {
  const { name, version } = request;
  const refused = (message: string): ApprovalOutcome => ({
    outcome: 'refused',
    message: `${message} Nothing was approved.`,
  });
  const permission = await session.permission({ verb: 'patch', type: CLUSTER_EXTENSIONS, name });
  if (!permission.allowed) return refused(permission.reason);
  for (let attempt = 1; ; attempt++) {
    try {
      const model = await readExtension(session, request);
      const { uid, resourceVersion, generation = 0 } = model.extension.metadata;
      if (generation !== request.generation) return refused(`Extension ${name} has been edited since it was shown.`);
      if (!model.isWaiting || model.available!.bundle.version !== version)
        return refused(`Extension ${name} no longer waits for ${version}.`);
      const { change, preflight } = await prepareUpgrade(session, model, { ...request, at: new Date().toISOString() });
      if (change.refusal) return refused(change.refusal);
      const reason = reasonToPreview(model, preflight);
      if (reason) return refused(`The upgrade of ${name} must be previewed first, since ${reason}.`);
      const step = { ...change.steps.at(-1)!, preconditions: { uid, resourceVersion } };
      const [result] = (await applyChange(session.cluster, { ...change, steps: [step] })).steps;
      if (result!.outcome === 'done') return { outcome: 'approved', message: `${name} is approved for ${version}.` };
      if (result!.outcome === 'uncertain') return { outcome: 'uncertain', message: result!.message! };
      const hasMoved = (await readExtension(session, request)).extension.metadata.resourceVersion !== resourceVersion;
      if (!hasMoved || attempt === MAX_ATTEMPTS) return refused(result!.message!);
    } catch (error) {
      if (isFailure(error)) return refused(error.message);
      throw error;
    }
  }
}

export async function buildHold(session: Session, request: Shown & { reason: string; at: string }): Promise<Change> {
  const by = await session.cluster.whoAmI().catch(() => undefined);
  return holdOperatorChange((await readExtension(session, request)).extension, {
    reason: request.reason,
    at: request.at,
    by,
  });
}

export async function buildRelease(session: Session, request: Shown): Promise<Change> {
  return releaseChange(request.name, [(await readExtension(session, request)).extension]);
}
