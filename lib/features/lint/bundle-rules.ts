import type { Severity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { countOf, listOf } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import type { Finding } from '@/lib/catalog/finding';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import type { BundleManifests, FoundManifests } from '@/lib/catalog/manifests';
import { findBundle, type Bundle, type CatalogPackage } from '@/lib/catalog/model';
import { nextBundles } from '@/lib/catalog/next-hop';
import { permissionKey } from '@/lib/preflight/gains';
import { compareCrdSets, crdsAsApplied } from '@/lib/preflight/v1/crd-report';
import { describeCrdChange } from '@/lib/preflight/v1/crd-safety';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { FIXES, preflightEdge, storedAfter, type StoredVersions } from './edge-preflight';

interface Remark {
  rule: string;
  severity: Severity;
  text: string;
  fix: string;
  /** The bundle before it. Absent where the remark holds for a first install too. */
  from?: string;
}

const isCsv = ({ kind }: KubeObject): boolean => kind === 'ClusterServiceVersion';

/**
 * Runs the preflight on each bundle of a channel, and along each edge that OLM takes. With `expectsManifests`, a
 * package that has none at all is reported as unchecked too.
 */
export async function bundleFindings(
  pkg: CatalogPackage,
  manifestsOf: (bundle: Bundle) => Promise<FoundManifests>,
  expectsManifests = false,
): Promise<Finding[]> {
  const edgesTo = groupBy(
    pkg.channels.flatMap((channel) => [...nextBundles(pkg, channel)]),
    ([, to]) => to,
  );
  const entries = new Set(pkg.channels.flatMap((channel) => channel.entries.map(({ name }) => name)));
  const heads = new Set(pkg.channels.flatMap(headsOf).map(({ name }) => name));
  const stored = new Map<string, StoredVersions>();
  const unread = new Map<string, string>();
  const read = async (bundle: Bundle): Promise<BundleManifests | undefined> => {
    const found = await manifestsOf(bundle);
    const reason = found.known
      ? (found.value.problems[0] ?? (found.value.objects.some(isCsv) ? '' : 'It holds no CSV.'))
      : found.reason;
    if (reason) unread.set(bundle.name, reason);
    return found.known && !reason ? found.value : undefined;
  };

  const findings: Finding[] = [];
  // Oldest first, so that what a cluster has stored by each bundle is known when its successor is judged.
  for (const bundle of newestFirst(pkg)
    .toReversed()
    .filter(({ name }) => entries.has(name))) {
    const manifests = await read(bundle);
    if (!manifests) continue;
    const { objects } = manifests;
    const alone = failuresOf(objects);
    const remarks = [...alone, ...(heads.has(bundle.name) ? refusedByV1(bundle, objects) : [])];
    const predecessors = [...new Set(edgesTo.get(bundle.name)?.map(([from]) => from))];
    for (const from of predecessors) {
      const before = await read(findBundle(pkg, from)!);
      const along = before ? edgeRemarks(objects, before.objects, stored.get(from)) : [];
      for (const remark of along)
        if (!alone.some(({ text }) => text === remark.text)) remarks.push({ ...remark, from });
    }
    stored.set(
      bundle.name,
      storedAfter(
        objects,
        predecessors.flatMap((from) => stored.get(from) ?? []),
      ),
    );
    for (const same of groupBy(remarks, ({ text }) => text).values())
      findings.push(toFinding(pkg, bundle, manifests, same));
  }
  return unread.size > 0 && (expectsManifests || stored.size > 0)
    ? [...findings, uncheckedNote(pkg, unread)]
    : findings;
}

function toRemarks({ failures }: ReturnType<typeof preflightEdge>): Remark[] {
  return failures.map(({ cause, message }) => ({ rule: cause, severity: 'warning', text: message, fix: FIXES[cause] }));
}

function failuresOf(objects: KubeObject[]): Remark[] {
  return toRemarks(preflightEdge(objects));
}

function edgeRemarks(after: KubeObject[], before: KubeObject[], stored: StoredVersions | undefined): Remark[] {
  const result = preflightEdge(after, before, stored);
  const remarks = toRemarks(result);
  if (result.gained.length > 0) {
    const riskiestFirst = result.gained.toSorted((a, b) => b.dangers.length - a.dangers.length).map(permissionKey);
    const shown = [
      ...riskiestFirst.slice(0, 4),
      ...(riskiestFirst.length > 4 ? [`and ${riskiestFirst.length - 4} more`] : []),
    ];
    const text = `The operator gains ${countOf(riskiestFirst.length, 'permission')}: ${shown.join('; ')}.`;
    remarks.push({
      rule: 'permissions-gained',
      severity: 'info',
      text,
      fix: 'Remove those that it does not need, and name the rest in the release notes.',
    });
  }
  for (const { name, changes } of compareCrdSets(crdsAsApplied(before), crdsAsApplied(after))) {
    const [first, ...rest] = changes.filter(({ v1Safe }) => !v1Safe);
    if (!first) continue;
    const more = rest.length > 0 ? `, and ${countOf(rest.length, 'more change')}` : '';
    const text = `OLM v1 refuses the update of CustomResourceDefinition ${name} (${describeCrdChange(first)}${more}).`;
    remarks.push({
      rule: 'crd-upgrade-unsafe',
      severity: 'info',
      text,
      fix: 'Make such changes in a new version of the API. olmscope crds lists them all.',
    });
  }
  return remarks;
}

function refusedByV1(bundle: Bundle, objects: KubeObject[]): Remark[] {
  const { spec = {} } = objects.find(isCsv) as ClusterServiceVersion;
  const fixes = {
    dependency: 'To serve OLM v1, drop the dependency and have users install it themselves.',
    'install-mode': 'To serve OLM v1, support the AllNamespaces install mode.',
    'api-service': 'To serve OLM v1, have the operator create the APIService itself.',
  };
  return [...unsupportedDependencies(bundle), ...unsupportedInCsv(spec)].map(({ reason, words }) => {
    return { rule: 'unsupported-bundle', severity: 'info', text: `The bundle ${words}.`, fix: fixes[reason] };
  });
}

function toFinding(pkg: CatalogPackage, bundle: Bundle, { objects, places }: BundleManifests, same: Remark[]): Finding {
  const { rule, severity, text, fix } = same[0]!;
  const froms = same.flatMap(({ from }) => (from ? labelOf(pkg, from) : []));
  const to = labelOf(pkg, bundle.name);
  const words = ` ${text.replace(/[,:]|\.(?= |$)/g, ' ')} `;
  const culprit =
    objects.find(({ kind, metadata }) => words.includes(` ${kind} ${metadata.name} `)) ??
    objects.find(({ metadata }) => words.startsWith(` ${metadata.name} `)) ??
    objects.find(isCsv)!;
  const message = `${froms.length > 0 ? `From ${listOf(froms, 3)} to ${to}` : `In ${to}`}: ${text}`;
  return { rule, severity, package: pkg.name, bundle: bundle.name, message, fix, ...places?.get(culprit) };
}

function uncheckedNote(pkg: CatalogPackage, unread: Map<string, string>): Finding {
  const [bundle, reason] = [...unread].at(-1)!;
  const labels = listOf([...unread.keys()].map((name) => labelOf(pkg, name)));
  const message = `The upgrades to and from ${labels} were not checked. ${reason}`;
  return {
    rule: 'manifests-not-checked',
    severity: 'info',
    package: pkg.name,
    bundle,
    message,
    fix: 'Supply whole bundles with --with or --pull.',
  };
}
