import { evidenceOn } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { Pod } from '@/lib/base/kube/builtin';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { hasLabel } from '@/lib/base/kube/selectors';
import { reloadOf, subscriptionsUsing } from '@/lib/changes/catalog-source';
import { objectGone } from '@/lib/changes/expectation';
import { deleteStep } from '@/lib/changes/steps';
import { isCatalogReady } from '@/lib/state/catalogs';
import { clusterCatalogsIn, isEnabled, isServing, progressFailure } from '@/lib/state/extensions';
import { doctorCheck, type DoctorFault } from '../check';
import { PATIENCE_MINUTES } from '../clock';
import type { CommonFacts, WholeClusterFacts } from '../facts';
import { isSameObject, type Repair } from '../finding';
import { adviceOnPull, isReady, refusalOfCatalog, troubleOfPods, type PodTrouble } from '../workloads';

const CATALOG_LABEL = 'olm.catalogSource';
const UPDATE_LABEL = 'catalogsource.operators.coreos.com/update';

export default doctorCheck({
  rule: 'catalog-update-stuck',
  title: 'Catalog update stuck',
  about: 'A catalog serves old contents, because its new image fails.',
  severity: 'warning',
  advice: 'Repair the image, and leave what serves alone meanwhile.',
  order: 800,
  inCluster: async (facts) => [...(await ofCatalogSources(facts)), ...ofClusterCatalogs(facts)],
});

function ofClusterCatalogs({ state, found }: WholeClusterFacts): DoctorFault[] {
  return clusterCatalogsIn(state).items.flatMap((catalog) => {
    const failure = progressFailure(catalog);
    if (
      !failure ||
      !isEnabled(catalog) ||
      !isServing(catalog) ||
      found.some(({ subject }) => isSameObject(subject, idOf(catalog)))
    )
      return [];
    return {
      subject: idOf(catalog),
      summary: `ClusterCatalog ${catalog.metadata.name} cannot update, and goes on serving its old contents.`,
      evidence: [evidenceOn(catalog, 'What catalogd reports', failure.message)],
      advice: adviceOnPull(failure.message, 'catalogd'),
    };
  });
}

/** To poll, OLM starts a second Pod from the same tag, and switches to it only once it is ready. */
async function ofCatalogSources(facts: CommonFacts): Promise<DoctorFault[]> {
  const sources = facts.state.catalogSources.items.filter((source) => isCatalogReady(source) && source.spec?.image);
  if (sources.length === 0) return [];
  const lists = await Promise.all(
    [UPDATE_LABEL, CATALOG_LABEL].map((label) => facts.read(RESOURCES.pods, { labels: hasLabel(label) })),
  );
  const waiting = new Map(
    lists.flatMap(({ items }) => items.filter((pod) => !isReady(pod))).map((pod) => [keyOf(pod), pod]),
  );
  const podsByCatalog = groupBy(
    waiting.values(),
    ({ metadata: { namespace, labels } }) => `${namespace}/${labels?.[UPDATE_LABEL] || labels?.[CATALOG_LABEL]}`,
  );
  const faults = sources.map(async (source): Promise<DoctorFault[]> => {
    const pods = (podsByCatalog.get(keyOf(source)) ?? []).filter(({ metadata }) => !metadata.deletionTimestamp);
    const trouble = (await troubleOfPods(facts, pods)) ?? refusalOfCatalog(source) ?? neverReady(facts, pods);
    if (!trouble) return [];
    const updates = pods.filter(({ metadata }) => metadata.labels?.[UPDATE_LABEL]);
    return [
      {
        subject: idOf(source),
        operators: subscriptionsUsing(facts.state, source).subscriptions,
        summary: `Catalog ${keyOf(source)} still serves its old contents, because the Pod for its updated image ${trouble.words}.`,
        evidence: [trouble.evidence, evidenceOn(source, 'OLM is connected to its old Pod')],
        advice: `${trouble.advice} Do not restart the Pod that serves: its replacement would fail in the same way, and take the catalog down.`,
        repairs: updates.length > 0 ? [retryUpdate(source, updates)] : [],
      },
    ];
  });
  return (await Promise.all(faults)).flat();
}

function neverReady({ clock }: CommonFacts, pods: Pod[]): PodTrouble | undefined {
  const pod = pods.find(
    ({ metadata }) =>
      metadata.labels?.[UPDATE_LABEL] && clock.isOlderThan(PATIENCE_MINUTES, metadata.creationTimestamp),
  );
  const words = `has not become ready in ${PATIENCE_MINUTES} minutes`;
  return pod && { words, advice: 'Read its log.', evidence: evidenceOn(pod, 'It is not Ready', pod.status?.message) };
}

function retryUpdate(source: CatalogSource, pods: Pod[]): Repair {
  return {
    id: 'retry-update',
    kind: 'retry-catalog-update',
    onlyClearsSign: true,
    change: {
      title: 'Retry the update',
      reloads: reloadOf(source),
      steps: pods.map((pod) => deleteStep(RESOURCES.pods, pod, `Delete the update Pod ${pod.metadata.name}.`)),
      consequences: [
        'The old Pod keeps serving, and OLM pulls the image again at its next poll. If it fails again, this problem comes back then.',
      ],
      expected: pods.map((pod) => objectGone(RESOURCES.pods, pod)),
    },
  };
}
