import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { findPackage } from '@/lib/catalog/model';
import type { Hop } from '@/lib/catalog/next-hop';
import { deleteStep, patchStep } from '@/lib/changes/steps';
import type { Forecast } from '@/lib/resolver/v0/result';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { catalogIdOf, contentsOf, findManifest, subscribedCatalog, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey } from '@/lib/state/cluster-state';
import { forecastAfter } from '@/lib/state/namespace-model';
import { restorable } from '@/lib/state/restorable';
import { channelsOffered } from '../catalog-entries';
import type { OlmNamespaceFacts } from '../facts';
import { listNames, type Repair } from '../finding';

type SpecEdit = { [Field in keyof NonNullable<Subscription['spec']>]?: string | null };

const MAX_CHANNELS_TRIED = 12;

export function whatFollows(facts: OlmNamespaceFacts, installs: string): string {
  return facts.subscriptions.some(isManual)
    ? `OLM writes a plan for ${installs}, which waits for approval.`
    : `Approval in this namespace is Automatic, so OLM installs ${installs} without asking.`;
}

export function editSubscription(
  facts: OlmNamespaceFacts,
  subscription: Subscription,
  title: string,
  spec: SpecEdit,
  installs = 'what the Subscription then resolves to',
): Repair {
  const edits = Object.entries(spec).map(([field, value]) =>
    value === null ? `remove spec.${field}` : `set spec.${field} to ${value}`,
  );
  const words = `On Subscription ${subscription.metadata.name}, ${edits.join(' and ')}.`;
  return {
    id: `edit:${subscription.metadata.name}:${Object.values(spec).join('/')}`,
    kind: 'edit-subscription',
    change: {
      title,
      steps: [patchStep(RESOURCES.subscriptions, subscription, { spec }, words)],
      consequences: [whatFollows(facts, installs)],
    },
  };
}

export function switchChannel(facts: OlmNamespaceFacts, subscription: Subscription, { channel, bundle }: Hop): Repair {
  return editSubscription(facts, subscription, `Switch to channel ${channel}`, { channel }, bundle);
}

export function deleteSubscription(facts: OlmNamespaceFacts, subscription: Subscription): Repair {
  const { name } = subscription.metadata;
  const running = facts.csvsOf(subscription).at(-1);
  const isShared = running && facts.subscribersOf(running).length > 1;
  const others = facts.subscriptions.filter((other) => other !== subscription);
  const opensGate = isManual(subscription) && others.length > 0 && !others.some(isManual);
  return {
    id: 'delete-subscription',
    kind: 'delete-subscription',
    change: {
      title: others.length > 0 ? `Delete Subscription ${name}` : 'Delete the Subscription',
      steps: [deleteStep(RESOURCES.subscriptions, subscription, `Delete Subscription ${name}.`)],
      consequences: [
        running
          ? `${running.metadata.name} keeps running${isShared ? ' under its other Subscription' : ', and gets no more upgrades'}.`
          : 'It has installed nothing, so nothing stops.',
        ...(others.length > 0 ? ['OLM resolves the other Subscriptions here again, and may upgrade them.'] : []),
        ...(opensGate
          ? [
              `It is the only Manual Subscription here, so ${listNames(others)} will upgrade without approval from then on.`,
            ]
          : []),
      ],
      attachments: [{ title: `Subscription ${name}, as it was`, object: restorable(subscription) }],
    },
  };
}

export function nudge(facts: OlmNamespaceFacts, subscription: Subscription): Repair {
  const { name, annotations: current } = subscription.metadata;
  // The value must differ from the last nudge's, and a change may not read the clock.
  const count = Number(/^nudge (\d+)$/.exec(current?.[ANNOTATIONS.nudgedAt] ?? '')?.[1] ?? 0);
  const annotations = { [ANNOTATIONS.nudgedAt]: `nudge ${count + 1}` };
  const words = `Change an annotation on Subscription ${name}, which makes OLM resolve the namespace again.`;
  const { outcome, steps } = facts.model.forecast;
  const isNothingDue = outcome === 'settled' && steps.length === 0;
  return {
    id: 'nudge',
    kind: 'nudge',
    change: {
      title: 'Nudge OLM',
      steps: [patchStep(RESOURCES.subscriptions, subscription, { metadata: { annotations } }, words)],
      consequences: [
        isNothingDue ? 'No install or upgrade is due, so no operator changes.' : whatFollows(facts, 'whatever is due'),
      ],
    },
  };
}

/** Each switch of channel, by one of these Subscriptions, after which the forecast passes the test. */
export function channelSwitches(
  facts: OlmNamespaceFacts,
  subscriptions: Subscription[],
  helps: (forecast: Forecast) => boolean,
): Repair[] {
  const { state, namespace } = facts;
  return subscriptions
    .flatMap((subscription) =>
      channelsOffered(state, subscription)
        .filter((channel) => channel !== subscription.spec?.channel)
        .map((channel) => ({ subscription, channel })),
    )
    .slice(0, MAX_CHANNELS_TRIED)
    .flatMap(({ subscription, channel }) => {
      const after = forecastAfter(state, namespace, {
        apply: [{ ...subscription, spec: { ...subscription.spec, channel } }],
      });
      if (!helps(after)) return [];
      const title = `Switch ${subscription.metadata.name} to channel ${channel}`;
      return editSubscription(
        facts,
        subscription,
        title,
        { channel },
        listOf(after.steps[0]?.map(({ bundle }) => bundle) ?? []),
      );
    })
    .slice(0, 3);
}

/** The other visible catalogs that have a package of the subscribed name. */
export function catalogsWithPackage(
  { state, namespace }: OlmNamespaceFacts,
  subscription: Subscription,
): CatalogSource[] {
  const name = subscription.spec?.name;
  return visibleCatalogs(state, namespace).filter((source) => {
    const id = catalogIdOf(source);
    const contents = contentsOf(state, id);
    const hasIt = contents ? findPackage(contents, name) : findManifest(state, id, name);
    return hasIt && catalogKey(id) !== catalogKey(subscribedCatalog(subscription));
  });
}

export function switchCatalog(facts: OlmNamespaceFacts, subscription: Subscription, source: CatalogSource): Repair {
  const id = catalogIdOf(source);
  const spec = { source: id.name, sourceNamespace: id.namespace };
  return editSubscription(facts, subscription, `Use catalog ${catalogKey(id)}`, spec);
}
