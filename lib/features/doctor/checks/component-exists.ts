import { doctorCheck } from '../check';
import { aboutCsv, currentFailure, phaseEvidence } from '../csv-status';
import { aboutFailure, describeInstall } from '../plan-failure';
import { runAgain } from '../repairs/reinstall';
import { objectNamedIn, unexplainedCsvs, unexplainedPlans } from '../unexplained';

const EXISTS = /" already exists|object is being deleted/;

export default doctorCheck({
  rule: 'component-exists',
  title: 'Leftover object in the way',
  about: 'OLM cannot create an object, because one of that name is left from an earlier install.',
  severity: 'error',
  advice: 'Make sure that no other operator uses that object, and delete it. OLM then creates its own.',
  // After `awaiting-retry`: two of OLM's workers can race to create the same object.
  order: 704,
  planMessage: EXISTS,
  inNamespace: (facts) => [
    ...unexplainedCsvs(facts).flatMap((csv) => {
      const failure = currentFailure(csv);
      const { message = '' } = failure ?? {};
      if (!EXISTS.test(message)) return [];
      return {
        ...aboutCsv(facts, csv),
        summary: `${csv.metadata.name} cannot be installed, because ${leftoverIn(message)} exists already and OLM does not take it over.`,
        evidence: [phaseEvidence(csv, failure)],
        advice: `Make sure that no other operator uses ${leftoverIn(message)}, and delete it. OLM then creates its own.`,
      };
    }),
    ...unexplainedPlans(facts)
      .filter(({ rule }) => rule === 'component-exists')
      .map((failure) => ({
        ...aboutFailure(failure),
        summary: `${describeInstall(failure)} stopped, because ${leftoverIn(failure.message)} exists already and OLM does not take it over.`,
        advice: /customresourcedefinition/i.test(failure.message)
          ? 'If that CRD is being deleted, wait until it is gone. Then run the install again. Do not delete a CRD for this: that deletes its resources.'
          : `Make sure that no other operator uses ${leftoverIn(failure.message)}, and delete it. Then run the install again.`,
        repairs: runAgain(facts, failure),
      })),
  ],
});

function leftoverIn(message: string): string {
  const { kind, name } = objectNamedIn(message) ?? {};
  // OLM binds an API's service account to the role that reads the cluster's authentication settings, which is there.
  return name
    ? `${kind!.replace(/^([a-z]+)s$/, '$1')} ${name}${name.endsWith('-auth-reader') ? ' in kube-system' : ''}`
    : 'an object';
}
