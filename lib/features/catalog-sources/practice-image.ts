/** A catalog in the sandbox's registry that the sandbox does not serve at first. */
export const PRACTICE_CATALOG_IMAGE = 'registry.example/extra:1';

/** Two of the sandbox's catalogs have a next release. */
export function nextPracticeImage(image: string): string | undefined {
  return /\/(curated-operators|extensions):latest$/.test(image) ? image.replace(/latest$/, 'next') : undefined;
}
