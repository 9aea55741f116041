import { ANNOTATIONS } from '@/lib/state/annotations';
import { manifestCheck } from '../facts';

/** These have rules of their own, which say what the catalog has. */
const HAS_OWN_RULE = ['spec.channel', 'spec.source.catalog.version', `metadata.annotations["${ANNOTATIONS.pin}"]`];

export default [
  manifestCheck({
    rule: 'invalid-field',
    title: 'Invalid field',
    about:
      'A required field is missing, or one has a type or a value that its CRD refuses. Also an `installPlanApproval` such as `manual`, which OLM takes for Automatic.',
    severity: 'error',
    advice: 'Correct the field.',
    run: ({ subject, faults }) =>
      faults
        .filter(({ kind, path }) => kind !== 'unknown' && !HAS_OWN_RULE.includes(path))
        .map(({ summary, advice }) => ({ subject, summary, advice })),
  }),
  manifestCheck({
    rule: 'unknown-field',
    title: 'Unknown field',
    about:
      'The CRD has no such field, as with `startingCsv`. The API server drops it, or refuses it if asked to be strict.',
    severity: 'error',
    advice: 'Correct its name or its indentation, or remove it.',
    run: ({ subject, faults }) =>
      faults.filter(({ kind }) => kind === 'unknown').map(({ summary, advice }) => ({ subject, summary, advice })),
  }),
];
