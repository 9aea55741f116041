import { admittedVersions } from '@/lib/resolver/v1/explain';
import { doctorCheck } from '../check';
import { unresolvedFault } from '../extension';
import { editFilter, pinToInstalled, type ExtensionRepair } from '../repairs/extension';

export default doctorCheck({
  rule: 'unknown-version',
  title: 'No version in the range',
  about: "No bundle is in the extension's version range, or the range is invalid.",
  severity: 'error',
  advice: 'Name a version that the catalog has.',
  order: 520,
  extensionMessage: /desired version range/,
  inFailedExtension(facts) {
    const { model, message } = facts;
    const repairs = (): ExtensionRepair[] => {
      const [version] = admittedVersions({ ...model.filter, version: undefined }, model.catalogs);
      return model.installed || !version
        ? pinToInstalled(model)
        : editFilter(model, 'set-version', `Pin it to ${version}`, { version });
    };
    const invalid = {
      summary: `OLM v1 cannot parse the version that ${model.name} asks for.`,
      advice: 'Give one version, or a range such as >=1.2.0 <2.0.0.',
    };
    return unresolvedFault(facts, repairs, message.includes('desired version range') ? invalid : undefined);
  },
});
