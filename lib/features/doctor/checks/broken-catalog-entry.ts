import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { doctorCheck, type DoctorFault } from '../check';
import type { OlmNamespaceFacts } from '../facts';
import { channelSwitches, deleteSubscription } from '../repairs/subscription';
import {
  blamedByOlm,
  byBlame,
  currentConflicts,
  currentErrors,
  hasNoForecast,
  resolutionEvidence,
} from '../resolution';

/** A channel that OLM cannot order, a requirement that it cannot parse, or a bundle that it may never choose. */
export default doctorCheck({
  rule: 'broken-catalog-entry',
  title: 'Catalog entry cannot be used',
  about: 'OLM cannot order a channel, parse a requirement, or choose the bundle.',
  severity: 'error',
  advice:
    'The fault is in the catalog, so tell its publisher. Meanwhile, follow a channel or a catalog that does not have it.',
  order: 440,
  stopsResolution: true,
  inNamespace: (facts) =>
    hasNoForecast(facts)
      ? reported(facts)
      : currentConflicts(facts, 'broken-channel', 'invalid-requirement', 'deprecated').flatMap((conflict) => {
          const [culprit = facts.subscriptions[0]] = byBlame(facts, conflict.subscriptions);
          if (!culprit) return [];
          return {
            subject: idOf(culprit),
            operators: [culprit],
            summary: conflict.message,
            evidence: [
              ...resolutionEvidence(facts, culprit),
              evidenceOn(
                culprit,
                `It subscribes to ${culprit.spec?.name ?? 'no package'}`,
                conflict.brokenChannel?.error,
              ),
            ],
            repairs: [
              ...channelSwitches(facts, [culprit], ({ outcome, steps }) => outcome === 'settled' && steps.length > 0),
              ...(facts.csvsOf(culprit).length === 0 ? [deleteSubscription(facts, culprit)] : []),
            ],
          };
        }),
});

/** Each of the resolver's errors about a catalog, and what completes "The catalog …". */
const WORDINGS: [RegExp, string][] = [
  [
    /replacement chains were found|multiple channel heads/,
    'has more than one head in $, so OLM cannot tell which version is the newest',
  ],
  [
    /no channel heads|cycle exists in the chain|found no replacement chains/,
    'has versions that replace each other in a circle in $',
  ],
  [/olm\.constraint|failed to (translate|unmarshal) legacy/, 'has a bundle with a requirement that OLM cannot parse'],
  [/bundle \S+ is deprecated/, 'marks the only bundle that would do as one that OLM must never install'],
  [/multiple name matches for status\.installedCSV/, 'has more than one bundle with the name of the installed CSV'],
];

/** Where the catalog cannot be read. */
function reported(facts: OlmNamespaceFacts): DoctorFault[] {
  return currentErrors(facts).flatMap(({ message, carriers }) => {
    const words = WORDINGS.find(([pattern]) => pattern.test(message))?.[1];
    if (!words) return [];
    const [, channel, name] = /channel "([^"]*)" of package "([^"]*)"/.exec(message) ?? [];
    const culprit = carriers.find(({ spec }) => spec?.name === name) ?? blamedByOlm(facts)[0] ?? carriers[0]!;
    return {
      subject: idOf(culprit),
      operators: [culprit],
      summary: `The catalog ${words.replace('$', () => (name ? `channel ${channel} of ${name}` : 'a channel'))}.`,
      evidence: [evidenceOn(culprit, 'ResolutionFailed', message)],
    };
  });
}
