import { onlyCatalog } from '@/lib/changes/v1/extension';
import { doctorCheck } from '../check';
import { unresolvedFault } from '../extension';
import { editFilter, type ExtensionRepair } from '../repairs/extension';

export default doctorCheck({
  rule: 'ambiguous-catalog',
  title: 'Catalogs tie',
  about: "Several ClusterCatalogs offer the extension's package at the same priority.",
  severity: 'error',
  advice: 'Give the extension a selector, or one catalog a higher priority.',
  order: 540,
  extensionMessage: /in multiple catalogs/,
  inFailedExtension(facts) {
    const { model } = facts;
    const { selector: own, packageName } = model.filter;
    const chooseOne = (name: string): ExtensionRepair[] => {
      const selector = { ...own, matchLabels: { ...own?.matchLabels, ...onlyCatalog(name)?.matchLabels } };
      return editFilter(model, 'set-selector', `Use only catalog ${name}`, { selector });
    };
    return unresolvedFault(facts, ({ catalogs }) => catalogs.flatMap(chooseOne), {
      summary: `Several ClusterCatalogs offer ${packageName} at the same priority.`,
      advice: 'Give the extension a selector, or one catalog a higher priority.',
    });
  },
});
