import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { countOf, listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { selectedCatalogs } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { isEnabled, isServing, progressFailure, type ExtensionModel } from '@/lib/state/extensions';
import type { Observation, Repair } from '../finding';

/** The ClusterCatalog that an extension's message says it cannot read. */
export function catalogBlocking({ failure }: ExtensionModel): string | undefined {
  return /error getting package "[^"]*" from catalog "([^"]+)"/.exec(failure?.message ?? '')?.[1];
}

export function observeClusterCatalog(catalog: ClusterCatalog, models: ExtensionModel[]): Observation[] {
  const { name } = catalog.metadata;
  const failure = progressFailure(catalog);
  const accusers = models.filter((model) => catalogBlocking(model) === name);
  if (!isEnabled(catalog) || (!failure && accusers.length === 0)) return [];
  const image = catalog.spec?.source?.image?.ref;
  const evidence = [
    ...(failure ? [evidenceOn(catalog, `Progressing: ${failure.reason}`, failure.message)] : []),
    ...accusers.slice(0, 1).map((model) => evidenceOn(model.extension, 'It cannot resolve', model.failure?.message)),
  ];
  const repairImage = `Check that ${image} exists, and that catalogd can reach its registry and has the credentials.`;
  if (isServing(catalog) && accusers.length === 0) {
    const summary = `ClusterCatalog ${name} cannot update, and goes on serving its old contents.`;
    return [{ cause: 'catalog-update-stuck', object: idOf(catalog), summary, evidence, advice: repairImage }];
  }
  const blocked = models.filter((model) =>
    selectedCatalogs(model.filter, model.catalogs).some((each) => each.name === name),
  );
  const advice = isServing(catalog) ? "Check catalogd's Pod and Service, and its log." : repairImage;
  return [
    {
      cause: 'catalog-unreachable',
      object: idOf(catalog),
      summary: `ClusterCatalog ${name} ${isServing(catalog) ? 'does not answer' : 'is not served'}, which stops every extension whose selector does not leave it out (${countOf(blocked.length, 'extension')}). What runs keeps running.`,
      evidence,
      advice: `${advice} Or set its availabilityMode to Unavailable.`,
      repairs: [disable(catalog, blocked)],
      bystanders: blocked.map(({ extension, namespace }) => ({
        ...extension,
        metadata: { ...extension.metadata, namespace },
      })),
    },
  ];
}

function disable(catalog: ClusterCatalog, blocked: ExtensionModel[]): Repair {
  const { name } = catalog.metadata;
  const moves = blocked.flatMap((model) => {
    const { hops } = followExtension(
      model.filter,
      model.catalogs.filter((each) => each.name !== name),
      model.installed,
    );
    const last = hops.at(-1);
    return last ? [`${model.name} (${last.bundle.version} from ${last.catalog})`] : [];
  });
  const patch = { spec: { availabilityMode: 'Unavailable' } };
  return {
    id: 'disable-catalog',
    kind: 'disable-catalog',
    change: {
      title: 'Make the catalog unavailable',
      steps: [
        patchStep(
          CLUSTER_CATALOGS,
          catalog,
          patch,
          `Set the availabilityMode of ClusterCatalog ${name} to Unavailable.`,
        ),
      ],
      consequences: [
        'Extensions resolve again, from the other catalogs. One whose package only this catalog has keeps running, and cannot upgrade.',
        ...(moves.length > 0 ? [`OLM v1 then tries at once to install or upgrade ${listOf(moves, Infinity)}.`] : []),
      ],
    },
  };
}
