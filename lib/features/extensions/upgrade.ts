import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { withDataLoss } from '@/lib/changes/backup';
import type { Change } from '@/lib/changes/change';
import { approvalStep, extensionRuns } from '@/lib/changes/v1/extension';
import { installerSteps } from '@/lib/changes/v1/installer';
import { harmsIn, refusalIn, withoutRules } from '@/lib/preflight/review';
import {
  describeDangers,
  describeUnchecked,
  INSTALLER_RULES,
  type ExtensionReview,
} from '@/lib/preflight/v1/extension-review';
import { isSameVersion, resolveExtension } from '@/lib/resolver/v1/resolve';
import { rangeReaching, type Way } from '@/lib/resolver/v1/route';
import { isPin } from '@/lib/resolver/v1/version-range';
import type { Note } from '@/lib/state/annotations';
import type { ExtensionModel } from '@/lib/state/extensions';

/** How the extension gets to a version. A bundle one edge away that OLM v1 refuses is still a way, so that its review says why. */
export function wayTo(model: ExtensionModel, target: string): Way {
  const { name, filter, catalogs, installed, resolution } = model;
  if (resolution.outcome === 'unknown') throw new Failure('unknown', resolution.reason);
  if (!installed)
    throw new Failure('conflict', `Extension ${name} has installed nothing yet, so there is nothing to upgrade.`);
  if (isSameVersion(installed, { version: target }))
    throw new Failure('conflict', `Extension ${name} is at ${target} already.`);
  const way = rangeReaching(filter, catalogs, installed, target);
  if (way) return way;
  const direct = resolveExtension({ ...filter, version: target }, catalogs, installed);
  if (direct.outcome === 'failed' && direct.choice) return { version: target, hops: [direct.choice] };
  const obstacle = direct.outcome === 'failed' && direct.catalogs.length > 0 && /catalog/.test(direct.cause);
  throw new Failure(
    'invalid',
    obstacle
      ? `OLM v1 cannot pick ${target} while ClusterCatalog ${listOf(direct.catalogs)} ${direct.cause === 'ambiguous-catalog' ? 'offer it at the same priority' : 'is not served'}.`
      : `No range takes OLM v1 from ${installed.version} to ${target} and stops there, along the edges of the extension's channels.`,
  );
}

/** An installer account that olmscope generated gets the rights of the new versions as part of the upgrade. */
export function extendsInstaller({ installer }: ExtensionReview): boolean {
  return Boolean(installer?.needs.known && installer.generated.length > 0);
}

/** The preflight as it stands once the upgrade's own steps have run. */
export function afterOwnSteps(preflight: ExtensionReview): ExtensionReview {
  return extendsInstaller(preflight) ? withoutRules(preflight, INSTALLER_RULES) : preflight;
}

export function upgradeChange(model: ExtensionModel, way: Way, preflight: ExtensionReview, note: Note): Change {
  const { name, filter, installed, hold } = model;
  const { installer, deletedCrds, checks } = preflight;
  const versions = way.hops.map(({ bundle }) => bundle.version);
  const target = versions.at(-1)!;
  const rights =
    installer?.needs.known && extendsInstaller(preflight) ? installerSteps(name, installer, installer.needs.value) : [];
  const checked = afterOwnSteps(preflight);
  const change = {
    title: `Upgrade ${name} to ${target}`,
    windowOverride: note.windowOverride,
    steps: [...rights, approvalStep(model, way, note)],
    refusal: hold
      ? `Extension ${name} is held${hold.by ? ` by ${hold.by}` : ''} (${hold.reason}). Release it first.`
      : refusalIn(checks),
    consequences: [
      ...describeDangers(checked),
      `OLM v1 goes ${[installed?.version, ...versions].join(' → ')} at once, and cannot roll back.`,
      ...(versions.length > 1
        ? ['It starts each hop as soon as the one before is applied, without waiting for the Pod to be ready.']
        : []),
      ...(filter.version && isPin(filter.version)
        ? []
        : [
            `This replaces ${filter.version ? `the range "${filter.version}"` : 'following every new version'}, so each later version waits for approval.`,
          ]),
      ...describeUnchecked(checked),
    ],
    confirmByTyping: deletedCrds.length + harmsIn(checks).length > 0 ? name : undefined,
    expected: [extensionRuns(name, target)],
  };
  return withDataLoss(change, [checked], name);
}
