import type { Severity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { compareVersionText } from '@/lib/base/versions/version';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { ResolverInput, SubscriptionInput } from '@/lib/resolver/v0/input';
import {
  catalogSwap,
  follows,
  pinIn,
  unreadCatalogs,
  withoutUnreadCatalogs,
  type NamespaceInput,
  type Replaced,
} from '@/lib/state/catalog-swap';
import type { MirrorFinding } from './finding';
import { progressOf, type Progress } from './progress';

interface Mirror {
  source: Replaced;
  catalog: Catalog;
}

/** What the mirrored catalogs would do to the Subscriptions that follow them. */
export function checkInstalled(namespaces: NamespaceInput[], all: Mirror[]): MirrorFinding[] {
  // An image set may split one catalog into several.
  const mirrors = [...groupBy(all, ({ source }) => source)].map(([source, parts]) => {
    const catalog =
      parts.length === 1 ? parts[0]!.catalog : { packages: parts.flatMap((part) => part.catalog.packages) };
    return { source, catalog, whole: catalogSwap(source, source.contents), cut: catalogSwap(source, catalog) };
  });
  return namespaces.flatMap((namespace) => {
    const findings: MirrorFinding[] = [];
    const report = (subscription: SubscriptionInput, severity: Severity, rule: string, words: string): void => {
      const { name, package: packageName, channel = null } = subscription;
      const message = `Subscription ${namespace.namespace}/${name} ${words}`;
      findings.push({
        rule,
        severity,
        package: packageName,
        channel,
        message,
        namespace: namespace.namespace,
        subscription: name,
      });
    };

    const followers: SubscriptionInput[] = [];
    const subscriptions = namespace.input.subscriptions.filter((subscription) => {
      const mirror = mirrors.find(({ source }) => follows(subscription, source));
      const lack = mirror && lackIn(mirror.catalog, subscription);
      if (mirror && !lack) followers.push(subscription);
      if (!lack) return true;
      if (lackIn(mirror.source.contents, subscription))
        report(subscription, 'warning', 'stranded', `follows ${lack}, which the whole catalog lacks too.`);
      else
        report(
          subscription,
          'error',
          'stranded',
          `follows ${lack}, which is not mirrored. OLM would resolve nothing in its namespace.`,
        );
      return false;
    });
    if (followers.length === 0) return findings;

    const [whole, cut] = (['whole', 'cut'] as const).map((side) =>
      mirrors.reduce((input: ResolverInput, mirror) => mirror[side](input), { ...namespace.input, subscriptions }),
    ) as [ResolverInput, ResolverInput];
    const [before, after] = [whole, cut]
      .map(withoutUnreadCatalogs)
      .map((input) => ({ input, forecast: forecast(input) }));
    const isUnresolvable = before!.forecast.outcome === 'conflict' && before!.forecast.steps.length === 0;
    for (const subscription of followers) {
      const pin = pinIn(namespace, subscription.name);
      const [was, now] = [before!, after!].map((side) => progressOf(side, subscription.name, pin)) as [
        Progress,
        Progress,
      ];
      if (!now.obstacle) continue;
      const { rule, reason } = now.obstacle;
      const goal = pin === undefined ? 'the head of its channel' : `its pin, ${pin}`;
      const mayBeElsewhere = rule === 'missing-dependency' && was.obstacle && unreadCatalogs(cut).length > 0;
      const isWorse = !was.obstacle || (pin === undefined && compareVersionText(now.version, was.version) < 0);
      if (rule === 'not-checked' || mayBeElsewhere)
        report(subscription, 'warning', 'not-checked', `may not reach ${goal}. ${reason}`);
      else if (isWorse && isUnresolvable)
        report(
          subscription,
          'warning',
          rule,
          `would not reach ${goal} in the mirror, and OLM cannot resolve its namespace with the whole catalog either. ${reason}`,
        );
      else if (isWorse)
        report(subscription, 'error', rule, `would not reach ${goal} in the mirror. ${reason}${adviceFor(was, now)}`);
      else report(subscription, 'warning', rule, `does not reach ${goal}, in the whole catalog either. ${reason}`);
    }
    return findings;
  });
}

function lackIn(catalog: Catalog, { package: name, channel }: SubscriptionInput): string | undefined {
  const pkg = findPackage(catalog, name);
  if (!pkg) return `package ${name}`;
  return channelsFollowed(pkg, channel).length === 0 ? `channel ${channel} of ${name}` : undefined;
}

function adviceFor(was: Progress, now: Progress): string {
  const needed = was.hops.find(({ version }) => compareVersionText(version, now.version) > 0);
  return needed && !now.obstacle?.rule.includes('dependency')
    ? ` The range must hold its next hop, ${needed.version}.`
    : '';
}
