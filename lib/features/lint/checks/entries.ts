import { skipRangeOf } from '@/lib/catalog/first-edges';
import { bundlesByVersion } from '@/lib/catalog/labels';
import { findBundle, type CatalogPackage, type ChannelEntry } from '@/lib/catalog/model';
import { channelCheck } from '../package-check';

/** `replaces` takes a bundle's name, and authors often give its version. */
export function misnamedReplaces(pkg: CatalogPackage, { replaces = '' }: ChannelEntry): string | undefined {
  const meant = findBundle(pkg, replaces) ? undefined : bundlesByVersion(pkg).get(replaces.replace(/^v/, ''))?.[0];
  return meant && replaces ? `Write replaces: ${meant.name}, the name of the bundle and not its version.` : undefined;
}

export default [
  channelCheck({
    rule: 'empty-channel',
    title: 'Empty channel',
    about: 'A channel has no entry.',
    severity: 'error',
    advice: 'Add one, or remove the channel.',
    run: ({ entries }) => (entries.length > 0 ? [] : [{ summary: 'The channel has no entry.' }]),
  }),
  channelCheck({
    rule: 'missing-bundle',
    title: 'Bundle missing',
    about: "No bundle has the name of a channel's entry.",
    severity: 'error',
    advice: 'Add the olm.bundle, or correct the name of the entry.',
    run: ({ entries }, pkg) =>
      entries
        .filter(({ name }) => !findBundle(pkg, name))
        .map(({ name }) => ({
          bundle: name,
          summary: name ? `The entry ${name} has no bundle.` : 'An entry has no name.',
          isAbsence: name !== '',
        })),
  }),
  channelCheck({
    rule: 'empty-skip',
    title: 'Empty item in skips',
    about: "An item of an entry's `skips` is empty.",
    severity: 'error',
    advice: 'Remove the item.',
    run: ({ entries }) =>
      entries
        .filter(({ skips }) => skips?.includes(''))
        .map(({ name }) => ({ bundle: name, summary: `${name} has an empty item in skips.` })),
  }),
  channelCheck({
    rule: 'invalid-skip-range',
    title: 'Invalid skipRange',
    about: "An entry's `skipRange` cannot be parsed.",
    severity: 'error',
    advice: 'Write full versions apart by spaces, as in ">=1.0.0 <1.2.0".',
    *run({ entries }) {
      for (const entry of entries) {
        const range = skipRangeOf(entry);
        if (!range || range.valid) continue;
        const { name, skipRange } = entry;
        yield { bundle: name, summary: `The skipRange of ${name}, "${skipRange}", is invalid: ${range.error}.` };
      }
    },
  }),
  channelCheck({
    rule: 'replaces-outside',
    title: 'Replaces a bundle that is not here',
    about: 'A `replaces` points outside the catalog, which is legal.',
    severity: 'info',
    advice: 'Nothing, if that bundle was pruned: those who run it still upgrade.',
    run: ({ entries }, pkg) =>
      entries
        .filter(({ replaces }) => replaces && !findBundle(pkg, replaces))
        .map((entry) => ({
          bundle: entry.name,
          summary: `${entry.name} replaces ${entry.replaces}, which is not in the catalog.`,
          advice: misnamedReplaces(pkg, entry),
          isAbsence: true,
        })),
  }),
];
