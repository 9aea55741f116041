import { raisedByReading } from '../reading-check';

const GIVEN_TWICE = {
  package: 'Package given twice',
  channel: 'Channel given twice',
  entry: 'Entry given twice',
  bundle: 'Bundle given twice',
};

export default [
  ...(['package', 'channel', 'entry', 'bundle'] as const).map((kind) =>
    raisedByReading({
      rule: `duplicate-${kind}`,
      title: GIVEN_TWICE[kind],
      about: `One ${kind} has the name of another.`,
      severity: 'error',
      advice: 'Remove or rename one of the two.',
    }),
  ),
  raisedByReading({
    rule: 'missing-name',
    title: 'Name missing',
    about: 'A package, channel or bundle has no name, or does not name its package.',
    severity: 'error',
    advice: 'Add the name of the package.',
  }),
  raisedByReading({
    rule: 'unknown-package',
    title: 'Unknown package',
    about: 'A channel or bundle belongs to a package that nothing declares.',
    severity: 'error',
    advice: 'Add its olm.package, or correct the name.',
  }),
  raisedByReading({
    rule: 'missing-bundle',
    title: 'Bundle missing',
    about:
      "A package manifest's CSV replaces one that is absent, or a template lists fewer images than its channels need.",
    severity: 'error',
    advice: 'Add it, or correct spec.replaces.',
  }),
  raisedByReading({
    rule: 'missing-image',
    title: 'Bundle has no image',
    about: 'An `olm.bundle` has neither an image nor its manifests.',
    severity: 'error',
    advice: 'Set image to the bundle image.',
  }),
  raisedByReading({
    rule: 'invalid-package-property',
    title: 'Wrong olm.package property',
    about: 'A bundle does not have exactly one `olm.package` property, or it names another package.',
    severity: 'error',
    advice: 'Give it one, with its packageName and version.',
  }),
  raisedByReading({
    rule: 'invalid-property',
    title: 'Invalid property',
    about: 'A property has no value, or an `olm.bundle.object` cannot be read.',
    severity: 'error',
    advice: 'Add a value beside its type, or remove the property.',
  }),
  raisedByReading({
    rule: 'duplicate-csv-metadata',
    title: 'CSV metadata given twice',
    about: 'A bundle has several `olm.csv.metadata` properties. `opm validate` passes that, and `opm serve` fails.',
    severity: 'warning',
    advice: 'Keep one of them.',
  }),
  raisedByReading({
    rule: 'invalid-deprecation',
    title: 'Invalid deprecation',
    about: 'An `olm.deprecations` entry has no message, is repeated, or refers to what the package lacks.',
    severity: 'error',
    advice: 'Write reference.name exactly as that channel or bundle is named, or remove the entry.',
  }),
];
