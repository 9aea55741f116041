import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { subscribedCatalog, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import type { Rule } from '../exam';
import { catalogsWithPackage, switchCatalog } from '../repairs/other-catalogs';
import { deleteSubscription } from '../repairs/subscription';
import { isAtFault, resolutionEvidence, seesCatalog, sourcesFor } from '../resolution';

export const unknownCatalog: Rule = (exam) =>
  exam.subscriptions
    .filter(({ spec }) => spec?.source)
    .filter(
      (subscription) => seesCatalog(exam, subscription) === false || isAtFault(exam, 'unknown-catalog', subscription),
    )
    .map((subscription) => {
      const { state, namespace } = exam;
      const catalog = subscribedCatalog(subscription);
      const exists = findObject(sourcesFor(exam, catalog.namespace), catalog.namespace, catalog.name);
      const isVisible = seesCatalog(exam, subscription);
      const fault = isVisible
        ? 'is empty'
        : exists
          ? `OLM does not consult for namespace ${namespace}`
          : `OLM does not find from namespace ${namespace}`;
      const namesakes = visibleCatalogs(state, namespace).filter(
        (source) => source !== exists && source.metadata.name === catalog.name,
      );
      const candidates = [...new Set([...namesakes, ...catalogsWithPackage(exam, subscription)])].slice(0, 3);
      const names = listOf(candidates.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`));
      return {
        cause: 'unknown-catalog',
        object: idOf(subscription),
        subjects: [subscription],
        summary: `Subscription ${subscription.metadata.name} names catalog ${catalogKey(catalog)}, which ${fault}.`,
        evidence: [
          ...resolutionEvidence(exam, subscription),
          evidenceOn(subscription, `spec.source is ${catalog.name}, and spec.sourceNamespace is ${catalog.namespace}`),
        ],
        advice:
          'A Subscription can use the catalogs in its own namespace and in the global one. ' +
          (names ? `Use ${names} instead.` : 'Add the catalog to one of those.'),
        repairs: [
          ...candidates.map((source) => switchCatalog(exam, subscription, source)),
          deleteSubscription(exam, subscription),
        ],
        destination: names ? undefined : { page: 'catalog-sources' },
      };
    });
