import { unknown } from '@/lib/base/check/fact';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import { catalogNamespacesFor, isCatalogReady, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { installCheck, subjectOf } from '../install-check';

export default [
  installCheck({
    rule: 'unknown-catalog',
    title: 'Unknown catalog',
    about: "The catalog is neither the namespace's own nor a global one.",
    severity: 'error',
    advice: "Install into the catalog's namespace, or choose another catalog.",
    *run({ state, draft }) {
      const { namespace, selection } = draft;
      if (catalogNamespacesFor(state, namespace).includes(selection.catalog.namespace)) return;
      const hidden = `Catalog ${catalogKey(selection.catalog)} is not visible from namespace ${namespace}: OLM consults only a namespace's own catalogs and the global ones.`;
      const unsure = `The global catalog namespace cannot be found. Unless it is ${selection.catalog.namespace}, OLM will not see this catalog from ${namespace}.`;
      yield state.globalNamespace ? { subject: subjectOf(draft), summary: hidden } : unknown(unsure);
    },
  }),
  installCheck({
    rule: 'catalog-unreachable',
    title: 'Catalog unreachable',
    about: 'A catalog that the namespace sees is not ready.',
    severity: 'warning',
    advice: 'Repair or remove that catalog.',
    run: ({ state, draft }) =>
      visibleCatalogs(state, draft.namespace)
        .filter((source) => !isCatalogReady(source))
        .map((source) => ({
          subject: idOf(source),
          summary: `Catalog ${keyOf(source)} is not ready, and OLM installs nothing here until it is.`,
        })),
  }),
];
