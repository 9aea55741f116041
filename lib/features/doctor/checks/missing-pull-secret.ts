import { doctorCheck } from '../check';
import { aboutFailure, failuresOf, describeInstall } from '../plan-failure';
import { runAgain } from '../repairs/reinstall';

const MISSING = /secret (\S+) does not exist/;

export default doctorCheck({
  rule: 'missing-pull-secret',
  title: "Catalog's Secret is missing",
  about:
    "The plan copies a Secret that the CatalogSource lists under `spec.secrets`, and OLM's own namespace has none of that name.",
  severity: 'error',
  advice:
    "Create that Secret in OLM's global catalog namespace, or remove it from the CatalogSource's spec.secrets. Then run the install again.",
  order: 190,
  planMessage: MISSING,
  inNamespace: (facts) =>
    failuresOf(facts, 'missing-pull-secret').map((failure) => ({
      ...aboutFailure(failure),
      summary: `${describeInstall(failure)} stopped, because Secret ${MISSING.exec(failure.message)![1]}, which its catalog lists, does not exist.`,
      repairs: runAgain(facts, failure),
    })),
});
