import type { Observation } from '@/lib/base/check/check';
import { unknown } from '@/lib/base/check/fact';
import type { Reading } from '@/lib/catalog/model';
import { raisedByReading } from '../reading-check';

const bundleNotFound = raisedByReading({
  rule: 'template-bundle-not-found',
  title: "Template's bundle not found",
  about: 'A template lists a bundle that is nowhere at hand. The rest is drawn, and that bundle is not checked.',
  severity: 'warning',
  advice: 'Put its folder beside the template, or supply a rendered catalog that holds it.',
});

export default [
  raisedByReading({
    rule: 'invalid-template',
    title: 'Invalid template',
    about: '`opm alpha render-template` would refuse the template, or `ci.yaml` names one that is absent.',
    severity: 'error',
    advice: 'Correct the template.',
  }),
  {
    ...bundleNotFound,
    run: (reading: Reading): Observation[] =>
      reading.findings
        .filter(({ rule }) => rule === bundleNotFound.rule)
        .flatMap((finding) => [finding, unknown(finding.summary)]),
  },
  raisedByReading({
    rule: 'bundles-matched-by-name',
    title: 'Bundles matched by name',
    about: 'A basic template gives images that tell no version, so its bundles are taken by the names in its channels.',
    severity: 'info',
    advice: 'To confirm which image is which bundle, supply the rendered catalog.',
  }),
  raisedByReading({
    rule: 'unrendered-template',
    title: 'Template not rendered',
    about:
      'A template lies beside a rendered catalog, or in an operator folder that does not enable `fbc`. A bare `olm.bundle` with only an image is an error.',
    severity: 'info',
    advice: 'Render it first, with opm alpha render-template.',
  }),
  raisedByReading({
    rule: 'release-not-served',
    title: 'No template for this release',
    about: 'The operator has no template for the chosen OpenShift release, and is left out.',
    severity: 'info',
    advice: 'Choose a release that it serves.',
  }),
  raisedByReading({
    rule: 'stepwise-template',
    title: 'Linked as published',
    about: 'A semver template is linked stepwise, as its published catalog was.',
    severity: 'info',
    advice: 'Nothing, while the same release of opm renders it.',
  }),
];
