import type { Unknown } from '@/lib/base/check/fact';
import { doctorCheck } from '../check';
import { unread } from '../facts';
import { describeHealth, nextSteps } from '../olm/next-steps';
import type { OlmPart } from '../olm/parts';

export default doctorCheck({
  rule: 'olm-incomplete',
  title: 'OLM is incomplete',
  about: 'A part of OLM is missing or unhealthy.',
  severity: 'error',
  advice: 'The page on OLM itself lists each part, and the next step.',
  order: 10,
  inCluster({ olm }) {
    const isServerDown = olm.parts.some(({ object, status }) => object.kind === 'APIService' && status === 'unhealthy');
    const missing = olm.parts.filter(({ status }) => status === 'missing');
    const unhealthy = olm.parts.filter(
      ({ group, status }) => status === 'unhealthy' && !(isServerDown && group === 'Package server'),
    );
    const faults = [...missing, ...unhealthy];
    const unchecked = unreadParts(olm.parts);
    if (!faults[0]) return unchecked;
    // OLM works without these, and some admins remove them on purpose.
    const isOptional = ({ group, object }: OlmPart): boolean =>
      group === 'Aggregated roles' || [object.namespace, object.name].includes(olm.operatorsNamespace);
    const leftovers = olm.verdict === 'partly-installed' ? olm.parts.filter(({ status }) => status === 'present') : [];
    return [
      {
        severity: faults.every(isOptional) ? 'warning' : undefined,
        subject: faults[0].object,
        summary: describeHealth(olm),
        evidence: [...faults, ...leftovers].map(({ object, status, detail }) => ({
          object,
          note: status,
          raw: detail,
        })),
        advice: nextSteps(olm)
          .map(({ words, commands }) => (commands ? `${words} Run: ${commands.join(' && ')}` : words))
          .join('\n'),
        destination: { page: 'olm' },
      },
      ...unchecked,
    ];
  },
});

function unreadParts(parts: OlmPart[]): Unknown[] {
  const unknown = parts.filter(({ status }) => status === 'unknown');
  const reasons = new Set(unknown.map(({ detail }) => detail));
  return unknown.length > 0 ? [unread('Parts of OLM itself', [...reasons].join(' '))] : [];
}
