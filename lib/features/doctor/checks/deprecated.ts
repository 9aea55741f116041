import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findChannel } from '@/lib/catalog/model';
import { findManifest, subscribedCatalog, subscribedPackage } from '@/lib/state/catalogs';
import type { ExtensionModel } from '@/lib/state/extensions';
import { doctorCheck } from '../check';
import type { ExtensionFault } from '../extension';
import type { OlmNamespaceFacts } from '../facts';

export default doctorCheck({
  rule: 'deprecated',
  title: 'Deprecated',
  about: 'The package, channel or version is deprecated.',
  severity: 'warning',
  advice: "Do what the publisher's message says. Nothing stops working because of it.",
  order: 865,
  inNamespace: (facts) =>
    facts.subscriptions.flatMap((subscription) => {
      const notices = noticesOf(facts, subscription);
      if (notices.length === 0) return [];
      return {
        subject: idOf(subscription),
        operators: [subscription],
        summary: `The catalog marks ${listOf(notices.map(({ what }) => what))} as deprecated.`,
        evidence: notices.map(({ what, message }) => evidenceOn(subscription, `The notice on ${what}`, message)),
        advice: `Do as its author says: ${notices.map(({ message }) => message.trim()).join(' ') || 'the notice is empty.'}`,
      };
    }),
  inExtension: ({ model }) => ofExtension(model),
});

function noticesOf({ state }: OlmNamespaceFacts, subscription: Subscription): { what: string; message: string }[] {
  const { name, channel } = subscription.spec ?? {};
  const { installedCSV, conditions } = subscription.status ?? {};
  const pkg = subscribedPackage(state, subscription);
  const manifest = findManifest(state, subscribedCatalog(subscription), name)?.status;
  const listed = manifest?.channels?.find((candidate) => candidate.name === channel);
  // OLM stops updating these after a switch of channel, so one may be about what is no longer in use.
  const fromCondition = (type: string, subject: string | undefined): string | undefined => {
    const condition = trueCondition(conditions, type);
    const about = /^olm\.\w+\/(.*?): /.exec(condition?.message ?? '')?.[1];
    return condition && (about === undefined || about === subject) ? (condition.message ?? '') : undefined;
  };
  const notices = [
    {
      what: `package ${name}`,
      message: pkg?.deprecation ?? manifest?.deprecation?.message ?? fromCondition('PackageDeprecated', name),
    },
    {
      what: `channel ${channel} of ${name}`,
      message:
        (pkg && findChannel(pkg, channel)?.deprecation) ??
        listed?.deprecation?.message ??
        fromCondition('ChannelDeprecated', channel),
    },
    {
      what: installedCSV ?? 'its version',
      message:
        (pkg && findBundle(pkg, installedCSV)?.deprecation) ??
        listed?.entries?.find((entry) => entry.name === installedCSV)?.deprecation?.message ??
        fromCondition('BundleDeprecated', installedCSV),
    },
  ].flatMap(({ what, message }) => (message === undefined ? [] : [{ what, message }]));
  const hasDetail = conditions?.some(({ type }) => type !== 'Deprecated' && type?.endsWith('Deprecated'));
  const rollUp = notices.length > 0 || hasDetail ? undefined : trueCondition(conditions, 'Deprecated');
  return rollUp
    ? [{ what: `what ${subscription.metadata.name} subscribes to`, message: rollUp.message ?? '' }]
    : notices;
}

const DEPRECATIONS = { PackageDeprecated: 'package', ChannelDeprecated: 'channel', BundleDeprecated: 'version' };

function ofExtension({ name, extension }: ExtensionModel): ExtensionFault[] {
  const found = Object.entries(DEPRECATIONS).flatMap(([type, what]) => {
    const condition = trueCondition(extension.status?.conditions, type);
    return condition ? [{ type, what, message: condition.message }] : [];
  });
  if (found.length === 0 || extension.metadata.deletionTimestamp) return [];
  return [
    {
      summary: `The ${listOf(found.map(({ what }) => what))} of ${name} ${found.length > 1 ? 'are' : 'is'} deprecated.`,
      evidence: found.map(({ type, message }) => evidenceOn(extension, type, message)),
    },
  ];
}
