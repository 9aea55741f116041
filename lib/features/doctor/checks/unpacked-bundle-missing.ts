import { doctorCheck } from '../check';
import { aboutFailure, failuresOf, describeInstall } from '../plan-failure';
import { runAgain } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'unpacked-bundle-missing',
  title: 'Unpacked bundle is gone',
  about:
    'The plan refers to a ConfigMap that held its bundle, and that was deleted or changed, often together with its CatalogSource.',
  severity: 'error',
  advice: 'Run the install again, and OLM unpacks the bundle afresh.',
  order: 85,
  planMessage: /error (finding|loading) unpacked bundle configmap|couldn't find unpacked step/,
  inNamespace: (facts) =>
    failuresOf(facts, 'unpacked-bundle-missing').map((failure) => ({
      ...aboutFailure(failure),
      summary: `${describeInstall(failure)} stopped, because the ConfigMap that held its unpacked bundle is gone or has changed.`,
      repairs: runAgain(facts, failure),
    })),
});
