import { RE2JS } from 're2js';
import { outOfReach } from '@/lib/base/check/fact';
import { messageOf } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import type { Bundle } from '@/lib/catalog/model';
import { mirrorCheck } from '../facts';

/** Its own, and the operator's: the one that its CSV names, or else the only other one that it lists. */
function essentialImagesOf({ image, relatedImages = [], csv }: Bundle): (string | undefined)[] {
  const others = [...new Set(relatedImages)].filter((each) => each !== image);
  const named = others.find((each) => each === csv?.annotations?.containerImage);
  return [image, named ?? (others.length === 1 ? others[0] : undefined)];
}

export default mirrorCheck({
  rule: 'blocked-image',
  title: 'A needed image is blocked',
  about:
    "A pattern of `blockedImages` matches the catalog, one of its bundles, or that bundle's operator. The bundle stays listed and cannot run. It is a warning for another related image, or for a bundle that no operator of the cluster would install.",
  severity: 'error',
  advice: 'Narrow the pattern. To leave a version out, use minVersion and maxVersion.',
  *run({ imageSet, mirrors, needed }) {
    for (const { name: pattern } of imageSet.mirror.blockedImages ?? []) {
      let matcher: RE2JS;
      try {
        matcher = RE2JS.compile(pattern);
      } catch (error) {
        const summary = `oc-mirror refuses "${pattern}" in blockedImages: ${messageOf(error)}.`;
        yield { subject: { name: pattern }, summary, advice: 'Write a regular expression, such as .* for any text.' };
        continue;
      }
      const isBlocked = (image: string | undefined): boolean => Boolean(image) && matcher.matcher(image!).find();
      const blocks = `"${pattern}" in blockedImages matches`;
      for (const { catalog } of imageSet.mirror.operators.filter((filter) => isBlocked(filter.catalog)))
        yield { subject: { name: catalog }, summary: `${blocks} the catalog ${catalog} itself.` };
      for (const { name, bundles } of mirrors.flatMap(({ catalog }) => catalog.packages)) {
        const subject = { name: pattern, package: name };
        const lost = bundles.filter((bundle) => essentialImagesOf(bundle).some(isBlocked));
        const related = new Set(bundles.flatMap(({ relatedImages = [] }) => relatedImages).filter(isBlocked));
        if (lost.length > 0) {
          const severity = !needed || lost.some((bundle) => needed.has(bundle.name)) ? 'error' : 'warning';
          const names = listOf(lost.map((bundle) => bundle.name));
          const summary = `${blocks} the bundle's or the operator's own image for ${names}. The mirror still lists it, and it cannot run.`;
          yield { subject, severity, summary };
        } else if (related.size > 0) {
          const summary = `${blocks} ${listOf([...related], 3)}, which ${name} names as related. A Pod that uses it cannot start.`;
          yield {
            subject,
            severity: 'warning',
            summary,
            advice: 'Narrow the pattern, unless nothing will run that image.',
          };
        }
        if (bundles.some(({ relatedImages }) => !relatedImages))
          yield outOfReach('Some bundles list no related images, so blockedImages was not compared with those.');
      }
    }
  },
});
