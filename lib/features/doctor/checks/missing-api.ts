import { listOf } from '@/lib/base/text/words';
import { doctorCheck } from '../check';
import { incomingName } from '../extension';
import { aboutFailure, failuresOf } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { runAgain } from '../repairs/reinstall';

export default doctorCheck({
  rule: 'missing-api',
  title: 'Missing API',
  about: 'The bundle ships a kind that the cluster does not serve.',
  severity: 'error',
  advice:
    'Add the CRD that defines it, or choose a version that does without it. Then retry the install, because OLM never runs a failed plan again.',
  order: 170,
  planMessage: /api-server resource not found|the server could not find the requested resource|no matches for kind/,
  extensionMessage: /no matches for kind/,
  inNamespace: (facts) =>
    failuresOf(facts, 'missing-api').map((failure) => {
      const [, apiVersion, kind] = /GroupVersionKind (\S+), Kind=(\w+)/.exec(failure.message) ?? [];
      const api = kind ? `${kind} (${apiVersion})` : 'a kind';
      return {
        ...aboutFailure(failure),
        summary: `The bundle ships ${api}, which this cluster did not serve when the plan ran.`,
        repairs: runAgain(facts, failure),
      };
    }),
  inFailedExtension({ model, message }) {
    const apis = [
      ...new Set(
        [...message.matchAll(/no matches for kind "(\w+)" in version "([^"]+)"/g)].map(
          ([, kind, version]) => `${kind} (${version})`,
        ),
      ),
    ];
    const isCertificate = message.includes('cert-manager.io');
    return [
      {
        summary: `${incomingName(model)} needs ${listOf(apis)}, which the cluster does not serve.${isCertificate ? " OLM v1 gets a webhook's certificate from cert-manager." : ''}`,
        advice: `Install ${isCertificate ? 'cert-manager' : 'what provides that API'}. OLM v1 then goes on by itself.`,
        repairs: pinToInstalled(model),
      },
    ];
  },
});
