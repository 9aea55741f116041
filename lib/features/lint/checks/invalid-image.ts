import { imageReferenceFault } from '@/lib/catalog/image-reference';
import { eachBundleCheck } from '../package-check';

export default eachBundleCheck({
  rule: 'invalid-image',
  title: 'Invalid image reference',
  about: "A bundle's image, or one of its related images, is no reference that could be pulled.",
  severity: 'error',
  advice: 'Write it as HOST/PATH:TAG or HOST/PATH@sha256:DIGEST, with a lower-case path.',
  *run({ image: own, relatedImages = [] }) {
    for (const image of new Set([own, ...relatedImages])) {
      const reason = image && imageReferenceFault(image);
      if (reason) yield { summary: `The image "${image}" cannot be pulled: ${reason}.` };
    }
  },
});
