import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { doctorCheck, type DoctorFault } from '../check';
import { describeClaimed } from '../claims';
import type { OlmNamespaceFacts } from '../facts';
import { listNames } from '../finding';
import { channelSwitches, deleteSubscription } from '../repairs/subscription';
import {
  aboutNeighbour,
  blamedByOlm,
  byBlame,
  currentClaims,
  currentConflicts,
  hasNoForecast,
  neighbourClaims,
  resolutionEvidence,
} from '../resolution';

export default doctorCheck({
  rule: 'dependency-conflict',
  title: 'Dependency conflict',
  about: 'Two operators need different versions of one package, or provide the same API.',
  severity: 'error',
  advice: 'Switch to a channel whose versions agree, or remove one of them.',
  order: 470,
  stopsResolution: true,
  inNamespace(facts) {
    if (!hasNoForecast(facts)) {
      return currentConflicts(facts, 'range', 'same-package', 'same-api').flatMap(({ subscriptions, message }) =>
        faultOf(facts, byBlame(facts, subscriptions), message),
      );
    }
    const [clash] = currentClaims(facts, 'conflict');
    if (!clash || currentClaims(facts, 'unreferenced-csv').length > 0) return [];
    const suspects = blamedByOlm(facts);
    const [requirement] = currentClaims(facts, 'requires');
    const because = requirement?.value
      ? `${requirement.name} requires ${describeClaimed(requirement.value)}, and that clashes with another version or provider of ${clash.name}`
      : `more than one of their bundles would provide ${clash.name}`;
    const absent = neighbourClaims(facts, 'subscription-exists').map(({ name }) => name);
    const summary = `OLM cannot install ${listOf([...suspects.map(({ metadata }) => metadata.name), ...absent])} together: ${because}.`;
    return suspects.length === 0 && absent[0]
      ? [aboutNeighbour(facts, absent[0], summary)]
      : faultOf(facts, suspects, summary);
  },
});

function faultOf(facts: OlmNamespaceFacts, suspects: Subscription[], summary: string): DoctorFault[] {
  const [culprit, ...others] = suspects;
  if (!culprit) return [];
  const switches = channelSwitches(
    facts,
    [...others, culprit],
    ({ outcome, steps }) => outcome === 'settled' && steps.length > 0,
  );
  const rest = others.length > 0 ? listNames(others) : 'the operator that it clashes with';
  return [
    {
      subject: idOf(culprit),
      operators: [culprit],
      summary,
      evidence: [
        ...resolutionEvidence(facts, culprit),
        ...suspects.map((each) => evidenceOn(each, `It subscribes to ${each.spec?.name ?? 'no package'}`)),
      ],
      advice: `${switches.length > 0 ? 'Switch to a channel whose versions agree, or delete' : 'Delete'} Subscription ${culprit.metadata.name}, or uninstall ${rest}.`,
      repairs: [...switches, ...(facts.csvsOf(culprit).length === 0 ? [deleteSubscription(facts, culprit)] : [])],
    },
  ];
}
