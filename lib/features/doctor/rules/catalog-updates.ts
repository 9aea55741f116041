import { evidenceOn } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { Pod } from '@/lib/base/kube/builtin';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { hasLabel } from '@/lib/base/kube/selectors';
import { pollChange, reloadOf, subscriptionsUsing } from '@/lib/changes/catalog-source';
import { objectGone } from '@/lib/changes/expectation';
import { deleteStep } from '@/lib/changes/steps';
import { isCatalogReady } from '@/lib/state/catalogs';
import type { Examination } from '../exam';
import type { Observation, Repair } from '../finding';
import { refusalOn, type PodTrouble } from '../pod-trouble';
import { isReady, troubleOfPods } from '../workloads';
import { PATIENCE_MINUTES } from '../clock';

// A catalog that is READY, and that new versions never reach.

export const CATALOG_LABEL = 'olm.catalogSource';
const UPDATE_LABEL = 'catalogsource.operators.coreos.com/update';

/** To poll, OLM starts a second Pod from the same tag, and switches to it only once it is ready. */
export async function catalogUpdateStuck(examination: Examination): Promise<Observation[]> {
  const sources = examination.state.catalogSources.items.filter(
    (source) => isCatalogReady(source) && source.spec?.image,
  );
  if (sources.length === 0) return [];
  const lists = await Promise.all(
    [UPDATE_LABEL, CATALOG_LABEL].map((label) => examination.read(RESOURCES.pods, { labels: hasLabel(label) })),
  );
  const waiting = new Map(
    lists.flatMap(({ items }) => items.filter((pod) => !isReady(pod))).map((pod) => [keyOf(pod), pod]),
  );
  const podsByCatalog = groupBy(
    waiting.values(),
    ({ metadata: { namespace, labels } }) => `${namespace}/${labels?.[UPDATE_LABEL] || labels?.[CATALOG_LABEL]}`,
  );
  const observations = sources.map(async (source): Promise<Observation[]> => {
    const pods = (podsByCatalog.get(keyOf(source)) ?? []).filter(({ metadata }) => !metadata.deletionTimestamp);
    const trouble = (await troubleOfPods(examination, pods)) ?? refusalOf(source) ?? neverReady(examination, pods);
    if (!trouble) return [];
    const updates = pods.filter(({ metadata }) => metadata.labels?.[UPDATE_LABEL]);
    return [
      {
        cause: 'catalog-update-stuck',
        object: idOf(source),
        subjects: subscriptionsUsing(examination.state, source).subscriptions,
        summary: `Catalog ${keyOf(source)} still serves its old contents, because the Pod for its updated image ${trouble.words}.`,
        evidence: [trouble.evidence, evidenceOn(source, 'Connection: READY, to its old Pod')],
        advice: `${trouble.advice} Do not restart the Pod that serves: its replacement would fail in the same way, and take the catalog down.`,
        repairs: updates.length > 0 ? [retryUpdate(source, updates)] : [],
      },
    ];
  });
  return (await Promise.all(observations)).flat();
}

/** The CatalogSource quotes the API server when its Pod is refused. */
export function refusalOf(source: CatalogSource): PodTrouble | undefined {
  const { reason, message = '' } = source.status ?? {};
  const isRefused = /pods? "[^"]*" is (forbidden|invalid)|denied (the )?request|failed calling webhook/i.test(message);
  return isRefused ? refusalOn(source, reason ?? 'Its Pod is refused', message) : undefined;
}

function neverReady({ clock }: Examination, pods: Pod[]): PodTrouble | undefined {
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

/** A tag that is a full version, a build number, a date or a commit names one image. Any other may move. */
function floatingTag(image: string): string | undefined {
  if (image.includes('@')) return undefined;
  const tag = /:([^:/]+)$/.exec(image)?.[1] ?? 'latest';
  return /^v?\d+$|\d+\.\d+\.\d+|\d{4}-?\d\d-?\d\d|[0-9a-f]{7,}$/.test(tag) ? undefined : tag;
}

export function catalogNeverPolled({ state }: Examination): Observation[] {
  return state.catalogSources.items.flatMap((source) => {
    const { image, updateStrategy } = source.spec ?? {};
    const tag = image && floatingTag(image);
    if (!tag || updateStrategy?.registryPoll?.interval || !isCatalogReady(source)) return [];
    return {
      cause: 'catalog-never-polled',
      object: idOf(source),
      subjects: subscriptionsUsing(state, source).subscriptions,
      summary: `Catalog ${keyOf(source)} follows the moving tag ${tag} but is never polled, so new versions arrive only when its Pod happens to restart.`,
      evidence: [evidenceOn(source, `spec.image is ${image}, and spec.updateStrategy.registryPoll has no interval`)],
      advice: 'Give it a poll interval. If it is meant to stay as it is, name its image by digest.',
      repairs: [{ id: 'poll', kind: 'edit-catalog', change: pollChange(source, '30m') }],
    };
  });
}
