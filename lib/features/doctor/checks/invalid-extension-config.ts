import { supportedModes } from '@/lib/state/install-modes';
import { doctorCheck } from '../check';
import type { ClusterExtensionFacts, ExtensionFault } from '../extension';

export default doctorCheck({
  rule: 'invalid-extension-config',
  title: "Extension's config is refused",
  about: "The extension's `spec.config` does not suit its bundle, or its catalog selector is invalid.",
  severity: 'error',
  advice: 'Correct spec.config.inline as the message says. OLM v1 tries again once the extension is edited.',
  order: 100,
  extensionMessage:
    /invalid (ClusterExtension |bundle )?configuration|invalid deploymentConfig|invalid target namespaces(?!.{0,200}targeting all namespaces)|invalid watch namespace|catalog selector is invalid|invalid catalog selector/,
  inFailedExtension: (facts) => [faultOf(facts)],
});

function faultOf({ model, message }: ClusterExtensionFacts): ExtensionFault {
  const { name, namespace, watchNamespace, incoming } = model;
  if (message.includes('catalog selector'))
    return {
      summary: `The catalog selector of ${name} is no valid label selector.`,
      advice: 'Correct spec.source.catalog.selector.',
    };
  const isAboutWatching = /watch ?Namespace|target namespace|Namespace install mode/i.test(message);
  if (!isAboutWatching) return { summary: `OLM v1 refuses the config of ${name}.` };
  if (/unknown field "watchNamespace"|additional properties 'watchNamespace'/.test(message))
    return {
      summary: `The config of ${name} sets watchNamespace, and its bundle can only watch all namespaces.`,
      advice: 'Remove spec.config.inline.watchNamespace.',
    };
  const modes = supportedModes(incoming?.bundle.csv?.installModes);
  const [own, single] = [modes.includes('OwnNamespace'), modes.includes('SingleNamespace')];
  const value =
    own && !single
      ? namespace
      : single && !own
        ? `the namespace to watch, which must not be ${namespace}`
        : 'a namespace that its install modes allow';
  return {
    summary: watchNamespace
      ? `The config of ${name} sets watchNamespace to ${watchNamespace}, which the install modes of its bundle do not allow.`
      : `The bundle of ${name} cannot watch all namespaces, so its config needs a watchNamespace.`,
    advice: `Set spec.config.inline.watchNamespace to ${value}.`,
  };
}
