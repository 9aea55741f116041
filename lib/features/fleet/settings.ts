import { isRecord } from '@/lib/base/kube/objects';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { formatSelector } from '@/lib/base/kube/selectors';
import { compareText } from '@/lib/base/text/words';
import { pinOf } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { catalogKey } from '@/lib/state/cluster-state';
import { subscriptionOfOperator, type Operator } from '@/lib/state/operator';

export const SETTINGS = ['olm', 'channel', 'catalog', 'approval', 'pin', 'config'] as const;
export type Setting = (typeof SETTINGS)[number];

/** What was asked of OLM for an operator, as text that is equal where the meaning is. `config` is JSON. */
export type ComparedSettings = Record<Setting, string>;

const NONE = 'none';

export function operatorSettingsOf(operator: Operator): ComparedSettings {
  if (operator.generation === 'v1') {
    const { source, config } = (operator.objects[0] as ClusterExtension).spec ?? {};
    const { channels = [], selector, version, upgradeConstraintPolicy } = source?.catalog ?? {};
    return {
      olm: 'v1',
      channel: channels.toSorted().join(', ') || 'all',
      catalog: (selector && formatSelector(selector)) || 'any',
      approval: upgradeConstraintPolicy || 'CatalogProvided',
      pin: version || NONE,
      config: configText(config?.inline),
    };
  }
  const subscription = subscriptionOfOperator(operator);
  return {
    olm: 'v0',
    channel: subscription ? operator.channel || 'the default' : NONE,
    catalog: operator.catalog ? catalogKey(operator.catalog) : NONE,
    approval: subscription ? (isManual(subscription) ? 'Manual' : 'Automatic') : NONE,
    pin: (subscription && pinOf(subscription)) ?? NONE,
    config: configText(subscription?.spec?.config),
  };
}

function configText(config: unknown): string {
  return JSON.stringify(withoutBlanks(config) ?? {});
}

/** Keys come in any order, and OLM writes `resources: {}` into a config that had none. The order of a list counts. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => withoutBlanks(item) ?? null) : undefined;
  if (!isRecord(value)) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([key, child]) => [key, withoutBlanks(child)] as const)
    .filter(([, child]) => child !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries.sort(([a], [b]) => compareText(a, b))) : undefined;
}

/** The two OLMs word their settings differently, so each is compared only with its like. */
export function differencesAmong(all: ComparedSettings[]): Setting[] {
  const differs = (name: Setting): boolean =>
    all.some((one) => all.some((other) => one[name] !== other[name] && (name === 'olm' || one.olm === other.olm)));
  return SETTINGS.filter(differs);
}

/** The keys of the configs that are not the same in all. Their values may be secret, so only these are ever printed. */
export function configKeysThatDiffer(all: ComparedSettings[]): string[] {
  const configs = all.map(({ config }) => JSON.parse(config) as Record<string, unknown>);
  return [...new Set(configs.flatMap(Object.keys))].filter(
    (key) => new Set(configs.map((config) => JSON.stringify(config[key]))).size > 1,
  );
}
