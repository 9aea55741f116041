import { unsupportedIn } from '@/lib/resolver/v1/unsupported';
import type { ExtensionModel } from '@/lib/state/extensions';
import { supportedModes } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import { incomingName, unresolvedFault } from '../extension';
import { pinToInstalled } from '../repairs/extension';

/** OpenShift 4.18 to 4.20 give the reason with no prefix. */
const UNSUPPORTED =
  /unsupported (bundle|resource)|Defini?tions are not supported|supported install modes .* do not support|does not support AllNamespaces install mode|has a dependency declared/;

export default doctorCheck({
  rule: 'unsupported-bundle',
  title: 'Bundle unsupported by OLM v1',
  about:
    'The bundle has a dependency, an APIService or an install mode that OLM v1 does not support, or not without a feature gate.',
  severity: 'error',
  advice: 'Run this version under OLM v0, or pin one that OLM v1 supports.',
  order: 110,
  extensionMessage: UNSUPPORTED,
  inFailedExtension(facts) {
    const { model, message, unresolved } = facts;
    if (unresolved || message.includes('has a dependency')) {
      const summary = `The bundle of ${model.filter.packageName} has a dependency, and OLM v1 accepts none.`;
      return unresolvedFault(facts, () => pinToInstalled(model), {
        summary,
        advice: 'Run this version under OLM v0, or pin one that OLM v1 supports.',
      });
    }
    const { words, advice } = obstacleIn(model, message);
    return [{ summary: `${incomingName(model)} ${words}.`, advice, repairs: pinToInstalled(model) }];
  },
});

function obstacleIn({ incoming, watchNamespace }: ExtensionModel, message: string): { words: string; advice?: string } {
  const byGate = (gate: string): string =>
    `Turn on operator-controller's ${gate} feature gate (on OpenShift, the TechPreviewNoUpgrade feature set, which cannot be undone), or run this version under OLM v0.`;
  const installModes = incoming?.bundle.csv?.installModes;
  const hasNarrowMode = installModes
    ? supportedModes(installModes).some((mode) => /^(Own|Single)/.test(mode))
    : watchNamespace !== undefined;
  // With the gate on, OLM v1 would ask for a watchNamespace instead.
  if (/AllNamespaces install mode|targeting all namespaces/.test(message) && hasNarrowMode) {
    return {
      words: `does not support the AllNamespaces install mode, and this cluster has the feature gate for ${watchNamespace ? 'its watchNamespace' : 'narrower modes'} turned off`,
      advice:
        byGate('SingleOwnNamespaceInstallSupport') +
        (watchNamespace ? '' : ' With the gate on, the extension also needs a watchNamespace.'),
    };
  }
  if (/webhookDefinitions/.test(message))
    return {
      words: 'has webhooks, which the OLM v1 of this cluster does not support',
      advice: `Upgrade OLM v1. Until then: ${byGate('WebhookProviderCertManager')}`,
    };
  const [known] = incoming ? unsupportedIn(incoming.bundle, watchNamespace) : [];
  if (known) return known;
  const kind = /unsupported resource.{0,300}?[Kk]ind:? "?(\w+)/.exec(message)?.[1];
  if (kind) return { words: `ships a ${kind}, which OLM v1 does not install` };
  if (/apiService/.test(message)) return { words: 'owns an APIService, which OLM v1 cannot install' };
  return {
    words: /install mode/.test(message)
      ? 'supports no install mode that this OLM v1 can use'
      : 'uses something that OLM v1 does not support',
  };
}
