import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { withoutRules } from '@/lib/preflight/review';
import { INSTALLER_RULES, type ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { isSameVersion, resolveExtension } from '@/lib/resolver/v1/resolve';
import { rangeReaching, type Way } from '@/lib/resolver/v1/route';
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
