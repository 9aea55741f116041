import { evidenceOn } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findChannel } from '@/lib/catalog/model';
import { findManifest, subscribedCatalog, subscribedPackage } from '@/lib/state/catalogs';
import type { NamespaceExam, Rule } from '../exam';

export const deprecated: Rule = (exam) =>
  exam.subscriptions.flatMap((subscription) => {
    const notices = noticesOf(exam, subscription);
    if (notices.length === 0) return [];
    return {
      cause: 'deprecated',
      object: idOf(subscription),
      subjects: [subscription],
      summary: `The catalog marks ${listOf(notices.map(({ what }) => what))} as deprecated.`,
      evidence: notices.map(({ what, message }) => evidenceOn(subscription, `The notice on ${what}`, message)),
      advice: `Do as its author says: ${notices.map(({ message }) => message.trim()).join(' ') || 'the notice is empty.'}`,
    };
  });

function noticesOf({ state }: NamespaceExam, subscription: Subscription): { what: string; message: string }[] {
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
