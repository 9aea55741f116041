import { outOfReach, unknown } from '@/lib/base/check/fact';
import { formatRelease } from '@/lib/base/versions/releases';
import { NOT_READ } from '../cluster-facts';
import { crdSubject } from '../crd-replacements';
import { bundleCheck, fails, passes, type BundleFacts, type Seen } from '../upgrade-check';
import { crdsAsApplied } from '../v1/crd-report';
import { compareCrds, describeCrdChange } from '../v1/crd-safety';
import { FIRST_RELEASE, mayBeFirstRelease } from '../v1/platform';

const MAX_REFUSALS = 8;
const MAX_DESCRIPTIONS = 3;
const BRIEF = 'a CRD fails the safety check';

/** What OLM v1's own check says of each CRD. */
function judgeCrds({ bundle, cluster }: BundleFacts): Seen[] {
  const { objects, platform } = bundle.extension!;
  if (!objects.known) return [objects];
  return crdsAsApplied(objects.value).flatMap((crd): Seen[] => {
    const { name } = crd.metadata;
    const old = cluster.crds.get(name) ?? NOT_READ;
    if (!old.known) return [old];
    const changes = old.value ? compareCrds(old.value, crd) : [];
    const unsafe = changes.filter(({ v1Safe }) => !v1Safe).map((change) => `${name} ${describeCrdChange(change)}.`);
    const more = unsafe.length > MAX_REFUSALS ? [`${name} has ${unsafe.length - MAX_REFUSALS} more such changes.`] : [];
    const reworded = (mayBeFirstRelease(platform) ? changes : [])
      .filter(({ rule }) => rule === 'description')
      .slice(0, MAX_DESCRIPTIONS)
      .map(
        (change) => `${name} ${describeCrdChange(change)}, which OpenShift ${formatRelease(FIRST_RELEASE)} refuses.`,
      );
    const { openShift } = platform;
    const refused = (summary: string): Seen => fails(BRIEF, summary, crdSubject(crd));
    return [
      ...[...unsafe.slice(0, MAX_REFUSALS), ...more].map(refused),
      ...(openShift.known
        ? reworded.map(refused)
        : reworded
            .slice(0, 1)
            .map((why) => unknown(`${why} The cluster's release cannot be read. ${openShift.reason}`))),
    ];
  });
}

export default [
  bundleCheck({
    rule: 'crd-upgrade-unsafe',
    title: 'CRD fails the safety check',
    about: 'OLM v1 refuses a change to a CRD, such as a field that is removed or newly required.',
    severity: 'error',
    advice:
      'Stay at the installed version, or let the upgrade fail and turn the check off for it on the Problems page.',
    under: 'v1',
    run: (facts) =>
      facts.bundle.extension!.skipsCrdSafety
        ? [outOfReach("OLM v1's CRD safety check is off.")]
        : [...judgeCrds(facts), passes('Every CRD change is one that OLM v1 allows.')],
  }),
  bundleCheck({
    rule: 'crd-safety-off',
    title: 'CRD safety check is off',
    about: 'The extension has `crdUpgradeSafety.enforcement: None`, so OLM v1 applies any change to its CRDs.',
    severity: 'warning',
    advice: 'Turn the check on again, unless this upgrade needs it off.',
    appliesTo: ({ bundle }) => Boolean(bundle.extension?.skipsCrdSafety),
    run: (facts) => {
      const refusals = judgeCrds(facts).flatMap((seen) => ('summary' in seen ? seen.summary : []));
      const end = refusals.length > 0 ? `, and would have refused this: ${refusals.join(' ')}` : '.';
      return [{ subject: {}, summary: `OLM v1's CRD safety check is off${end}` }];
    },
  }),
];
