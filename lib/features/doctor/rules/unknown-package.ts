import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { nearPackageNames } from '@/lib/base/text/near-names';
import { listOf } from '@/lib/base/text/words';
import { catalogOfManifest, contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import type { NamespaceExam, Rule } from '../exam';
import { catalogsWithPackage, switchCatalog } from '../repairs/other-catalogs';
import { deleteSubscription, editSubscription } from '../repairs/subscription';
import { isAtFault, resolutionEvidence, seesCatalog } from '../resolution';

export const unknownPackage: Rule = (exam) =>
  exam.subscriptions
    .filter(
      (subscription) => seesCatalog(exam, subscription) !== false && !isAtFault(exam, 'unknown-catalog', subscription),
    )
    .filter((subscription) => isAtFault(exam, 'unknown-package', subscription))
    .map((subscription) => {
      const name = subscription.spec?.name ?? '';
      // Where the name once installed something it is no typing mistake, and a near name is another operator.
      const near = subscription.status?.installedCSV ? [] : nearNames(exam, subscription);
      const elsewhere = catalogsWithPackage(exam, subscription).slice(0, 3);
      return {
        cause: 'unknown-package',
        object: idOf(subscription),
        subjects: [subscription],
        summary: `Subscription ${subscription.metadata.name} asks for package ${name}, which catalog ${catalogKey(subscribedCatalog(subscription))} does not have.`,
        evidence: [...resolutionEvidence(exam, subscription), evidenceOn(subscription, `spec.name is ${name}`)],
        advice:
          'Correct the Subscription, or delete it.' +
          (near.length > 0 ? ` The catalog has ${listOf(near)}.` : '') +
          (elsewhere.length > 0 ? ` A package of that name is in ${listOf(elsewhere.map(keyOf))}.` : ''),
        repairs: [
          ...elsewhere.map((source) => switchCatalog(exam, subscription, source)),
          ...near.map((name) => editSubscription(exam, subscription, `Subscribe to ${name}`, { name }, name)),
          deleteSubscription(exam, subscription),
        ],
      };
    });

function nearNames({ state, subscriptions }: NamespaceExam, subscription: Subscription): string[] {
  const catalog = subscribedCatalog(subscription);
  const names =
    contentsOf(state, catalog)?.packages.map(({ name }) => name) ??
    state.packageManifests.items
      .filter((manifest) => catalogKey(catalogOfManifest(manifest)) === catalogKey(catalog))
      .map(({ metadata }) => metadata.name);
  const unsubscribed = names.filter((name) => !subscriptions.some(({ spec }) => spec?.name === name));
  return nearPackageNames(subscription.spec?.name ?? '', unsubscribed);
}
