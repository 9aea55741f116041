import { listOf } from '@/lib/base/text/words';
import { findChannel } from '@/lib/catalog/model';
import { packageCheck } from '../package-check';

const DNS_LABEL = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/;

export default [
  packageCheck({
    rule: 'invalid-package-name',
    title: 'Invalid package name',
    about: "A package's name is not a DNS label.",
    severity: 'error',
    advice: 'Use up to 63 lower-case letters, digits and inner dashes.',
    run: ({ pkg }) =>
      DNS_LABEL.test(pkg.name) ? [] : [{ summary: `The package name "${pkg.name}" is not a DNS label.` }],
  }),
  packageCheck({
    rule: 'no-channel',
    title: 'Package has no channel',
    about: 'No `olm.channel` belongs to the package.',
    severity: 'error',
    advice: 'Add an olm.channel, or correct the schema of the one that is there.',
    run: ({ pkg }) => (pkg.channels.length > 0 ? [] : [{ summary: 'The package has no channel.', isAbsence: true }]),
  }),
  packageCheck({
    rule: 'missing-default-channel',
    title: 'Default channel is missing',
    about: '`defaultChannel` is not set, or names a channel that does not exist.',
    severity: 'error',
    advice: "Set it to one of the package's channels.",
    *run({ pkg }) {
      if (findChannel(pkg, pkg.defaultChannel || undefined)) return;
      const names = pkg.channels.map(({ name }) => name);
      yield {
        summary: pkg.defaultChannel
          ? `The default channel, ${pkg.defaultChannel}, does not exist.`
          : 'The package has no default channel.',
        advice: names.length > 0 ? `Set it to one of its channels: ${listOf(names)}.` : 'Add that channel.',
        isAbsence: true,
      };
    },
  }),
];
