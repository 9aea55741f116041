import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { subscribedCatalog, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { doctorCheck, type DoctorFault } from '../check';
import { catalogsWithPackage, deleteSubscription, switchCatalog } from '../repairs/subscription';
import {
  aboutNeighbour,
  isAtFault,
  neighbourClaims,
  resolutionEvidence,
  seesCatalog,
  sourcesFor,
  targetedCatalog,
} from '../resolution';

export default doctorCheck({
  rule: 'unknown-catalog',
  title: 'Unknown catalog',
  about: 'The Subscription names a catalog that its namespace cannot see.',
  severity: 'error',
  advice: 'Use a catalog of its own namespace, or of the global one.',
  order: 400,
  stopsResolution: true,
  inNamespace: (facts) => [
    ...neighbourClaims(facts, 'no-catalog').map(({ name, value }) =>
      aboutNeighbour(facts, name, `Subscription ${name} names catalog ${value}, in which OLM finds nothing.`),
    ),
    ...facts.subscriptions
      .filter(({ spec }) => spec?.source)
      .filter(
        (subscription) =>
          seesCatalog(facts, subscription) === false ||
          isAtFault(facts, 'unknown-catalog', subscription) ||
          targetedCatalog(facts, subscription, 'missing'),
      )
      .map((subscription): DoctorFault => {
        const { state, namespace } = facts;
        const catalog = subscribedCatalog(subscription);
        const exists = findObject(sourcesFor(facts, catalog.namespace), catalog.namespace, catalog.name);
        const isVisible = seesCatalog(facts, subscription);
        const fault = isVisible
          ? 'is empty'
          : exists
            ? `OLM does not consult for namespace ${namespace}`
            : `OLM does not find from namespace ${namespace}`;
        const namesakes = visibleCatalogs(state, namespace).filter(
          (source) => source !== exists && source.metadata.name === catalog.name,
        );
        const candidates = [...new Set([...namesakes, ...catalogsWithPackage(facts, subscription)])].slice(0, 3);
        const names = listOf(candidates.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`));
        return {
          subject: idOf(subscription),
          operators: [subscription],
          summary: `Subscription ${subscription.metadata.name} names catalog ${catalogKey(catalog)}, which ${fault}.`,
          evidence: [
            ...resolutionEvidence(facts, subscription),
            ...[targetedCatalog(facts, subscription, 'missing') ?? []].flat(),
            evidenceOn(
              subscription,
              `spec.source is ${catalog.name}, and spec.sourceNamespace is ${catalog.namespace}`,
            ),
          ],
          advice:
            'A Subscription can use the catalogs in its own namespace and in the global one. ' +
            (names ? `Use ${names} instead.` : 'Add the catalog to one of those.'),
          repairs: [
            ...candidates.map((source) => switchCatalog(facts, subscription, source)),
            deleteSubscription(facts, subscription),
          ],
          destination: names ? undefined : { page: 'catalog-sources' },
        };
      }),
  ],
});
