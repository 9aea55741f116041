import { listOf } from '@/lib/base/text/words';
import { parseVersion } from '@/lib/base/versions/version';
import { bundlesByVersion } from '@/lib/catalog/labels';
import { eachBundleCheck, packageCheck } from '../package-check';

const MAX_RELEASE_LENGTH = 20;

export default [
  eachBundleCheck({
    rule: 'invalid-version',
    title: 'Invalid version',
    about: "A bundle's version is not strict SemVer.",
    severity: 'error',
    advice: 'Write MAJOR.MINOR.PATCH, with no v and no leading zeros.',
    *run({ name, version }) {
      if (parseVersion(version)) return;
      const bare = version.replace(/^v/, '');
      const advice = parseVersion(bare) ? `Write ${bare}.` : undefined;
      yield { summary: `The version of ${name}, "${version}", is not strict SemVer.`, advice };
    },
  }),
  eachBundleCheck({
    rule: 'invalid-release',
    title: 'Invalid release',
    about: "A bundle's release is malformed, goes with build metadata, or is not part of its name.",
    severity: 'error',
    advice: `Use up to ${MAX_RELEASE_LENGTH} letters, digits, dashes and dots, with no leading zeros.`,
    *run({ name, version, release }, pkg) {
      const parsed = release && parseVersion(version);
      if (!parsed) return;
      const normalized = `${pkg.name}-v${version}-${release}`;
      if (release.length > MAX_RELEASE_LENGTH || release.includes('+') || !parseVersion(`0.0.0-${release}`))
        yield { summary: `The release of ${name}, "${release}", is invalid.` };
      else if (parsed.build.length > 0)
        yield { summary: `${name} has both a release and build metadata.`, advice: 'Keep one of the two.' };
      else if (name !== normalized)
        yield { summary: `${name} has a release, which fixes its name.`, advice: `Name it ${normalized}.` };
    },
  }),
  packageCheck({
    rule: 'duplicate-version',
    title: 'Version given twice',
    about: 'Two bundles of a package have the same version.',
    severity: 'error',
    advice: 'Give each its own version.',
    *run({ pkg }) {
      for (const [version, same] of bundlesByVersion(pkg)) {
        if (same.length === 1 || !parseVersion(same[0]!.version) || same.some(({ isUnread }) => isUnread)) continue;
        yield {
          bundle: same.at(-1)!.name,
          summary: `${listOf(same.map(({ name }) => name))} have the same version, ${version}.`,
          advice: `Give each its own version; a rebuild can be ${same[0]!.version.replace(/\+.*/, '')}+1.`,
        };
      }
    },
  }),
];
