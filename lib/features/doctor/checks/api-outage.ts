import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, currentFailure, phaseEvidence } from '../csv-status';
import { aboutFailure, describeInstall } from '../plan-failure';
import { runAgain } from '../repairs/reinstall';
import { nudge } from '../repairs/subscription';
import { unexplainedCsvs, unexplainedErrors, unexplainedPlans } from '../unexplained';

/** How etcd, the API server and Go's HTTP client say that a request failed for no fault of its own. */
const OUTAGE =
  /etcdserver: |context (deadline exceeded|canceled)|connection (refused|reset|lost)|i\/o timeout|no route to host|TLS handshake timeout|GOAWAY|\bEOF$|unable to handle the request|unable to return a response in the time|request did not complete within|too many requests|apiserver is shutting down|storage is \(re\)initializing|unable to retrieve the complete list of server APIs|the object has been modified|timed out(?! waiting for)|Client\.Timeout|code = Unavailable|unexpected EOF|rate limiter|not yet ready to handle request/i;

const KEEPS_TRYING =
  "OLM tries again by itself. If this lasts, check the health of the API server and etcd, and of the cluster's aggregated APIs.";

export default doctorCheck({
  rule: 'api-outage',
  title: 'Interrupted by an outage',
  about:
    'A request of OLM failed because the API server or etcd was away or busy. It is a warning while OLM still retries.',
  severity: 'error',
  advice:
    'Nothing in the bundle or the Subscription is wrong. Once the cluster is well, run the install again: OLM never retries a failed plan.',
  // After `awaiting-retry`, which takes the first minute of any error.
  order: 705,
  planMessage: OUTAGE,
  extensionMessage: OUTAGE,
  inNamespace: (facts) => [
    ...unexplainedPlans(facts)
      .filter(({ rule }) => rule === 'api-outage')
      .map((failure): DoctorFault => ({
        ...aboutFailure(failure),
        summary: `${describeInstall(failure)} was interrupted, because the API server could not serve a request.`,
        repairs: runAgain(facts, failure),
        ...(failure.plan?.status?.phase === 'Installing' && { severity: 'warning', advice: KEEPS_TRYING }),
      })),
    ...unexplainedCsvs(facts).flatMap((csv): DoctorFault[] => {
      const failure = currentFailure(csv);
      if (!OUTAGE.test(failure?.message ?? '')) return [];
      const summary = `${csv.metadata.name} has failed, because the API server could not serve a request.`;
      return [{ ...aboutCsv(facts, csv), summary, evidence: [phaseEvidence(csv, failure)], advice: KEEPS_TRYING }];
    }),
    ...unexplainedErrors(facts)
      .filter(({ message }) => OUTAGE.test(message) || message.includes('lister caches incoherent'))
      .map(({ message, culprit }): DoctorFault => ({
        severity: 'warning',
        subject: idOf(culprit),
        operators: [culprit],
        summary: `OLM last failed to resolve namespace ${facts.namespace} because it could not read or write the cluster.`,
        evidence: [evidenceOn(culprit, 'ResolutionFailed', message)],
        advice: 'Nudge OLM, so that it tries again.',
        repairs: [nudge(facts, culprit)],
      })),
  ],
  inFailedExtension: ({ model }) => [
    {
      severity: 'warning',
      summary: `OLM v1 was interrupted at ${model.name}, because the API server could not serve a request.`,
      advice: KEEPS_TRYING,
    },
  ],
});
