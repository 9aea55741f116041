import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { sameGvk } from '@/lib/catalog/requirements';
import { factsOfCsv, originalCsvs } from '@/lib/state/csv';
import { existingSubscription, installCheck } from '../install-check';
import { apisOfSelection, type InstallSelection } from '../selection';

const isOfSelection = (csv: ClusterServiceVersion, { packageName, version }: InstallSelection): boolean =>
  factsOfCsv(csv).packageName === packageName || csv.metadata.name === version.name;

export default [
  installCheck({
    rule: 'orphaned-csv',
    title: 'Orphaned CSV',
    about: 'A CSV of the package is in the namespace without a Subscription.',
    severity: 'error',
    advice: 'Uninstall it first.',
    appliesTo: (facts) => !existingSubscription(facts),
    run: ({ state, draft }) =>
      originalCsvs(state, draft.namespace)
        .filter((csv) => isOfSelection(csv, draft.selection))
        .map((csv) => ({
          subject: idOf(csv),
          summary: `${csv.metadata.name} is already here without a Subscription, and OLM does not adopt it.`,
        })),
  }),
  installCheck({
    rule: 'crd-owner-conflict',
    title: 'CRD owned by another CSV',
    about: 'Another operator in the namespace provides one of its APIs.',
    severity: 'error',
    advice: 'Use the operator that is there, or uninstall it first.',
    appliesTo: (facts) => !existingSubscription(facts),
    run: ({ state, draft: { namespace, selection } }) =>
      originalCsvs(state, namespace).flatMap((csv) => {
        const shared = factsOfCsv(csv).provides.find((api) =>
          apisOfSelection(selection).some((own) => sameGvk(api, own)),
        );
        if (!shared || isOfSelection(csv, selection)) return [];
        return {
          subject: idOf(csv),
          summary: `${csv.metadata.name} already provides ${shared.kind} in this namespace.`,
        };
      }),
  }),
];
