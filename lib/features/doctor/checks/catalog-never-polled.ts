import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import { pollChange, subscriptionsUsing } from '@/lib/changes/catalog-source';
import { isCatalogReady } from '@/lib/state/catalogs';
import { doctorCheck } from '../check';

export default doctorCheck({
  rule: 'catalog-never-polled',
  title: 'Catalog never polled',
  about: "A CatalogSource's image has a tag that may move, such as `latest` or `v4.20`, and no poll interval.",
  severity: 'info',
  advice: 'Give it a poll interval. If it is meant to stay as it is, name its image by digest.',
  order: 880,
  inCluster({ state }) {
    return state.catalogSources.items.flatMap((source) => {
      const { image, updateStrategy } = source.spec ?? {};
      const tag = image && floatingTag(image);
      if (!tag || updateStrategy?.registryPoll || !isCatalogReady(source)) return [];
      return {
        subject: idOf(source),
        operators: subscriptionsUsing(state, source).subscriptions,
        summary: `Catalog ${keyOf(source)} follows the moving tag ${tag} but is never polled, so new versions arrive only when its Pod happens to restart.`,
        evidence: [evidenceOn(source, `spec.image is ${image}, and it has no spec.updateStrategy.registryPoll`)],
        repairs: [{ id: 'poll', kind: 'edit-catalog', change: pollChange(source, '30m') }],
      };
    });
  },
});

/** A tag that is a full version, a build number, a date or a commit names one image. Any other may move. */
function floatingTag(image: string): string | undefined {
  if (image.includes('@')) return undefined;
  const tag = /:([^:/]+)$/.exec(image)?.[1] ?? 'latest';
  return /^v?\d+$|\d+\.\d+\.\d+|\d{4}-?\d\d-?\d\d|[0-9a-f]{7,}$/.test(tag) ? undefined : tag;
}
