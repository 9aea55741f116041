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
import { dataLossIn, summarizeLosses } from '@/lib/preflight/data-loss';
import { headlineOf } from '@/lib/preflight/headline';
import { allChecks, checksOf, type ExtensionPreflight } from '@/lib/preflight/v1/extension-preflight';
import { isPin } from '@/lib/resolver/v1/version-range';
import { requireExtension, extensionModels, extensionsIn, type ExtensionModel } from '@/lib/state/extensions';
import { needsOverride } from '@/lib/state/window';
import { applyChange } from '@/server/changes/apply-change';
import { forgetReads } from '@/server/preflight/reads';
import { preflightExtension, requestFor } from '@/server/preflight/v1/preflight-extension';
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
      describeWaiting(session, model, await preflightExtension(session, requestFor(model, [model.available!]))),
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
  preflight: ExtensionPreflight,
): Promise<WaitingExtension> {
  const { name, namespace, extension, installed, available, filter, hold } = model;
  const { hops } = afterOwnSteps(preflight);
  const headline = headlineOf({
    bundles: hops,
    checks: hops.flatMap(({ checks }) => checks),
    ...preflight.otherOwners,
  });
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
    headline:
      preflight.deletedCrds.length > 0 && headline.tone !== 'error'
        ? { ...headline, tone: 'error', text: `deletes a CRD, ${headline.text}` }
        : headline,
    needsPreview: reasonToPreview(model, preflight) !== undefined,
    permission: await session.permission({ verb: 'patch', type: CLUSTER_EXTENSIONS, name }),
  };
}

/** One click may only raise a pin. Anything more is shown as a change first. */
function reasonToPreview(model: ExtensionModel, preflight: ExtensionPreflight): string | undefined {
  if (gitOpsWarning(model.extension)) return 'GitOps manages it';
  if (checksOf(preflight, 'fails').length > 0) return 'it is predicted to fail as it stands';
  if (preflight.deletedCrds.length > 0) return 'it deletes a CRD';
  const { affects, affectsNotChecked } = preflight.otherOwners;
  if (affects.length > 0) return 'it overwrites the CRDs of another operator';
  if (affectsNotChecked.length > 0) return 'whether another operator owns its CRDs could not be read';
  if (preflight.hops.some(({ unread }) => unread)) {
    return 'its manifests were not read, and OLM v1 deletes any CRD that it drops, with every resource of that CRD';
  }
  const dataLoss = dataLossIn(allChecks(preflight));
  if (dataLoss?.losses.length) return `it ${summarizeLosses(dataLoss.losses)}`;
  if (dataLoss) return 'whether it loses data could not be checked';
  if (allChecks(preflight).some(({ isOff }) => isOff)) return "OLM v1's CRD safety check is off";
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
  const preflight = await preflightExtension(session, requestFor(model, hops));
  return {
    hops: afterOwnSteps(preflight).hops,
    deletedCrds: preflight.deletedCrds,
    otherOwners: preflight.otherOwners,
  };
}

async function prepareUpgrade(
  session: Session,
  model: ExtensionModel,
  { version, reason, ticket, windowOverride, at }: Upgrade & { at: string },
): Promise<{ change: Change; preflight: ExtensionPreflight }> {
  const way = wayTo(model, version);
  forgetReads(session);
  const preflight = await preflightExtension(session, requestFor(model, way.hops, true));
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
