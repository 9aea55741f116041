import { groupBy } from '@/lib/base/group-by';
import { formatImageReference, registryOf, splitImageReference } from '@/lib/catalog/image-reference';
import { faultsUnder, mirrorCheck } from '../facts';
import type { ImageSetCatalog } from '../image-set';

const PATH_PART = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;

/** As oc-mirror's `GetUniqueName`. */
function destinationOf({ catalog, targetName, targetCatalog = targetName, targetTag }: ImageSetCatalog): string {
  const source = splitImageReference(catalog.replace(/^docker:\/\//, ''));
  const name = targetCatalog ? `${registryOf(source)}/${targetCatalog}` : source.name;
  return formatImageReference(targetTag ? { name, tag: targetTag } : { ...source, name });
}

export default mirrorCheck({
  rule: 'invalid-filter',
  title: 'Image set refused by oc-mirror',
  about: 'A catalog, a package or a channel is listed twice, a version is none, or two settings exclude each other.',
  severity: 'error',
  advice: 'Correct the image set.',
  *run(facts) {
    const { operators } = facts.imageSet.mirror;
    for (const [first, second] of groupBy(operators, destinationOf).values()) {
      if (!second) continue;
      const advice = 'Merge the two, or give each a targetCatalog or a targetTag of its own.';
      yield { subject: { name: first!.catalog }, summary: `The catalog ${first!.catalog} is listed twice.`, advice };
    }
    for (const { catalog, targetCatalog } of operators) {
      if (!targetCatalog || targetCatalog.split('/').every((part) => PATH_PART.test(part))) continue;
      const summary = `The targetCatalog "${targetCatalog}" is no path of an image.`;
      yield { subject: { name: catalog }, summary, advice: 'Write it in lower case, and put a tag in targetTag.' };
    }
    yield* faultsUnder('invalid-filter', facts);
  },
});
