import { doctorCheck } from '../check';
import { aboutFailure, failuresOf } from '../plan-failure';
import { reinstallAll } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'crd-schema-conflict',
  title: 'CRD rejects existing resources',
  about: "The upgrade's CRD has a schema that rejects existing resources.",
  severity: 'error',
  advice: 'Correct the resources, then reinstall and approve the upgrade again.',
  order: 150,
  planMessage: /error validating existing CRs(?!.{0,400}(error listing resources|etcdserver))/s,
  inNamespace: (facts) =>
    failuresOf(facts, 'crd-schema-conflict').map((failure) => {
      const crd = /new CRD's schema(?: for|:) "?([\w.-]+)/.exec(failure.message)?.[1];
      const [, kind, key] = /Kind=(\w+) "([^"]+)"/.exec(failure.message) ?? [];
      const resource = kind ? `${kind} ${key}` : 'an existing custom resource';
      return {
        ...aboutFailure(failure),
        summary: `The install stopped because the new schema of ${crd ? `CRD ${crd}` : 'a CRD'} rejects ${resource}.`,
        advice: `Correct ${resource}, then reinstall and approve the upgrade again. OLM names only the first resource that fails. Deleting the plan retries nothing.`,
        repairs: reinstallAll(facts, failure.subscriptions),
      };
    }),
});
