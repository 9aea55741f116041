import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { catalogOfManifest, contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { doctorCheck } from '../check';
import { unresolvedFault } from '../extension';
import type { OlmNamespaceFacts } from '../facts';
import { editFilter } from '../repairs/extension';
import { catalogsWithPackage, deleteSubscription, editSubscription, switchCatalog } from '../repairs/subscription';
import { aboutNeighbour, isAtFault, neighbourClaims, resolutionEvidence, seesCatalog } from '../resolution';

export default doctorCheck({
  rule: 'unknown-package',
  title: 'Unknown package',
  about: 'The catalog has no such package.',
  severity: 'error',
  advice: 'Correct the name, or delete what asks for it.',
  order: 410,
  stopsResolution: true,
  inNamespace: (facts) => [
    ...neighbourClaims(facts, 'no-package').map(({ name, value }) =>
      aboutNeighbour(facts, name, `Subscription ${name} asks for package ${value}, which its catalog does not have.`),
    ),
    ...facts.subscriptions
      .filter(
        (subscription) =>
          seesCatalog(facts, subscription) !== false && !isAtFault(facts, 'unknown-catalog', subscription),
      )
      .filter((subscription) => isAtFault(facts, 'unknown-package', subscription))
      .map((subscription) => {
        const name = subscription.spec?.name ?? '';
        // Where the name once installed something it is no typing mistake, and a near name is another operator.
        const near = subscription.status?.installedCSV ? [] : nearNames(facts, subscription);
        const elsewhere = catalogsWithPackage(facts, subscription).slice(0, 3);
        return {
          subject: idOf(subscription),
          operators: [subscription],
          summary: `Subscription ${subscription.metadata.name} asks for package ${name}, which catalog ${catalogKey(subscribedCatalog(subscription))} does not have.`,
          evidence: [...resolutionEvidence(facts, subscription), evidenceOn(subscription, `spec.name is ${name}`)],
          advice:
            'Correct the Subscription, or delete it.' +
            (near.length > 0 ? ` The catalog has ${listOf(near)}.` : '') +
            (elsewhere.length > 0 ? ` A package of that name is in ${listOf(elsewhere.map(keyOf))}.` : ''),
          repairs: [
            ...elsewhere.map((source) => switchCatalog(facts, subscription, source)),
            ...near.map((name) => editSubscription(facts, subscription, `Subscribe to ${name}`, { name }, name)),
            deleteSubscription(facts, subscription),
          ],
        };
      }),
  ],
  inFailedExtension: (facts) =>
    unresolvedFault(facts, () =>
      facts.model.filter.selector
        ? editFilter(facts.model, 'set-selector', 'Remove the selector', { selector: null })
        : [],
    ),
});

function nearNames({ state, subscriptions }: OlmNamespaceFacts, subscription: Subscription): string[] {
  const catalog = subscribedCatalog(subscription);
  const names =
    contentsOf(state, catalog)?.packages.map(({ name }) => name) ??
    state.packageManifests.items
      .filter((manifest) => catalogKey(catalogOfManifest(manifest)) === catalogKey(catalog))
      .map(({ metadata }) => metadata.name);
  const unsubscribed = names.filter((name) => !subscriptions.some(({ spec }) => spec?.name === name));
  return nearPackageNames(subscription.spec?.name ?? '', unsubscribed);
}
