import { isCertificateProvider } from '@/lib/preflight/checks/missing-api';
import { moveCheck } from '../move-check';

/** The review of the bundle finds cert-manager's API served, but by the very operator that the move stops. */
export default moveCheck({
  rule: 'missing-api',
  title: 'Missing API',
  about: 'The operator is cert-manager, from which OLM v1 would get the certificate of its own webhook.',
  severity: 'error',
  advice: 'Keep it under OLM v0.',
  *run({ operator: { csv }, platform: { openShift } }) {
    if (!csv?.spec?.webhookdefinitions?.length || !isCertificateProvider(csv.spec)) return;
    const summary =
      "OLM v1 gets a webhook's certificate from cert-manager, and the move would stop cert-manager before its own webhook has one.";
    if (!openShift.known) yield openShift;
    else if (!openShift.value) yield summary;
  },
});
