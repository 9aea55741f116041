import { typedText } from '@/lib/base/documents/parse';
import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { findEntry, type Bundle } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { pinSyntaxError } from '@/lib/state/pin-route';
import { isUsable, manifestCheck, obstaclesUnder, type ManifestFacts } from '../facts';

/** What a Subscription's channel holds, newest first. Absent where there is no such channel. */
function offeredTo(facts: ManifestFacts): { where: string; bundles: Bundle[] } | undefined {
  const { subscription, pkg } = facts;
  if (!subscription || !pkg || !isUsable(facts, 'spec.channel')) return undefined;
  const channel = subscription.object.spec?.channel;
  const channels = channelsFollowed(pkg, channel);
  if (channels.length === 0) return undefined;
  const bundles = pkg.bundles.filter(({ name }) => channels.some((each) => findEntry(each, name)));
  return {
    where: channel ? `Channel ${channel} of ${pkg.name}` : `Package ${pkg.name}`,
    bundles: bundles.sort((a, b) => compareVersionText(b.version, a.version)),
  };
}

export default [
  manifestCheck({
    rule: 'unknown-catalog',
    title: 'Unknown catalog',
    about:
      "The Subscription's catalog does not exist, or is in a namespace that is neither its own nor the global one.",
    severity: 'error',
    advice: 'Correct `source` and `sourceNamespace`.',
    *run(facts) {
      const { subject, subscription } = facts;
      const { key, contents, hidden } = subscription?.catalog ?? {};
      if (hidden) {
        const advice =
          'Use a catalog that its namespace sees. If another namespace is the global one, name it with --global-namespace.';
        yield { subject, summary: `Its namespace cannot use catalog ${key}: ${hidden}.`, advice };
      } else if (key && !contents) {
        const advice = `If it exists, supply it with --catalog ${key}=PATH.`;
        yield { subject, summary: `Its namespace sees no catalog ${key}.`, advice };
      }
      yield* obstaclesUnder('unknown-catalog', facts);
    },
  }),
  manifestCheck({
    rule: 'unknown-package',
    title: 'Unknown package',
    about: 'The catalog has no package of that name.',
    severity: 'error',
    advice: 'Correct the name, or name a catalog that has the package.',
    *run(facts) {
      const { subject, subscription, pkg } = facts;
      const { key, contents } = subscription?.catalog ?? {};
      if (contents && !pkg) {
        const name = subscription!.object.spec?.name ?? '';
        const near = nearPackageNames(
          name,
          contents.packages.map((each) => each.name),
        );
        const advice = near.length > 0 ? `It has ${listOf(near)}.` : undefined;
        yield { subject, summary: `Catalog ${key} has no package ${name}.`, advice };
      }
      yield* obstaclesUnder('unknown-package', facts);
    },
  }),
  manifestCheck({
    rule: 'unknown-channel',
    title: 'Unknown channel',
    about: 'The package has no such channel. It is a warning where an extension also names one that exists.',
    severity: 'error',
    advice: 'Name a channel that the package has.',
    *run(facts) {
      const { subject, subscription, pkg, faults } = facts;
      const fault = faults.find(({ path }) => path === 'spec.channel');
      if (fault) yield { subject, summary: fault.summary, advice: fault.advice };
      else if (subscription && pkg && isUsable(facts, 'spec.channel') && !offeredTo(facts)) {
        const summary = `Package ${pkg.name} has no channel ${subscription.object.spec?.channel}.`;
        yield {
          subject,
          summary,
          advice: `It has ${listOf(
            pkg.channels.map(({ name }) => name),
            8,
          )}.`,
        };
      }
      yield* obstaclesUnder('unknown-channel', facts);
    },
  }),
  manifestCheck({
    rule: 'unknown-starting-csv',
    title: 'Unknown starting CSV',
    about: 'The channel has no bundle that `startingCSV` names, and nothing is installed yet.',
    severity: 'error',
    advice: 'Name a bundle of the channel.',
    *run(facts) {
      const { subject, subscription, installed } = facts;
      const start =
        installed === undefined && isUsable(facts, 'spec.startingCSV') && subscription?.object.spec?.startingCSV;
      const offered = start && offeredTo(facts);
      if (offered && !offered.bundles.some(({ name }) => name === start)) {
        const advice = `It has ${listOf(offered.bundles.map(({ name }) => name))}.`;
        yield { subject, summary: `${offered.where} has no bundle ${start}.`, advice };
      }
      yield* obstaclesUnder('unknown-starting-csv', facts);
    },
  }),
  manifestCheck({
    rule: 'unknown-version',
    title: 'No version in the range',
    about: "The channel lacks the pinned version, or no version matches an extension's range.",
    severity: 'error',
    advice: 'Pin a version that the channel has.',
    *run(facts) {
      const { subject, subscription, installed } = facts;
      yield* obstaclesUnder('unknown-version', facts);
      const pin = subscription && isUsable(facts, ANNOTATIONS.pin) ? pinOf(subscription.object) : undefined;
      if (pin === undefined || pin === installed) return;
      const offered = offeredTo(facts);
      if (!offered || offered.bundles.some(({ version }) => version === pin)) return;
      const typed = typedText(subscription!.object.metadata.annotations!, ANNOTATIONS.pin) ?? '';
      const summary = pinSyntaxError(typed.trim()) ?? `${offered.where} has no version ${pin}.`;
      yield { subject, summary, advice: `It has ${listOf(offered.bundles.map(({ version }) => version))}.` };
    },
  }),
];
