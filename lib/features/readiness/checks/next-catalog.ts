import { readinessCheck } from '../facts';

export default readinessCheck({
  rule: 'next-catalog',
  title: 'The next catalog leaves it behind',
  about:
    "The catalog that comes with the target lacks the package or the channel, or has no edges from the version to the channel's head. For an extension, OLM v1 would pick nothing from it.",
  severity: 'error',
  advice: 'Upgrade the operator, or switch its channel, before the cluster.',
  *run({ subject, candidate, version }) {
    const summary = candidate.inNextCatalog?.(version).lacks;
    if (summary) yield { subject, summary };
  },
});
