import type { Rule } from '@/lib/base/check/check';
import { faultsUnder, mirrorCheck } from '../facts';

/** What oc-mirror's filter runs into. */
const RULES: Rule[] = [
  {
    rule: 'unknown-package',
    title: 'Unknown package',
    about: 'The image set names a package that the catalog lacks.',
    severity: 'error',
    advice: 'Correct the name, or list it under the catalog that has it.',
  },
  {
    rule: 'unknown-channel',
    title: 'Unknown channel',
    about: 'The image set names a channel that the package lacks.',
    severity: 'error',
    advice: 'Name a channel that the package has.',
  },
  {
    rule: 'unknown-version',
    title: 'No version in the range',
    about: 'In v1alpha2, a `minVersion` with no `maxVersion` names no bundle.',
    severity: 'error',
    advice: 'Name a version of the channel, or add a maxVersion.',
  },
  {
    rule: 'empty-channel',
    title: 'Empty channel',
    about: 'A range holds no version of its channel.',
    severity: 'error',
    advice: 'Widen the range.',
  },
  {
    rule: 'missing-default-channel',
    title: 'Default channel is missing',
    about: 'The default channel is not mirrored, and `defaultChannel` names none that is.',
    severity: 'error',
    advice: 'Mirror it too, or set defaultChannel.',
  },
  {
    rule: 'outside-range',
    title: 'Kept outside the range',
    about: 'v2alpha1 keeps a bundle outside the range, because it joins branches.',
    severity: 'info',
    advice: 'To leave it out, narrow the range to one branch.',
  },
];

export default RULES.map((rule) => mirrorCheck({ ...rule, run: (facts) => faultsUnder(rule.rule, facts) }));
