import { known } from '@/lib/base/check/fact';
import { listOf } from '@/lib/base/text/words';
import type { CrdReview } from '@/lib/preflight/crds';
import { lossesIn } from '@/lib/preflight/data-loss';
import { permissionKey } from '@/lib/preflight/gains';
import { OPERATOR } from '@/lib/preflight/held-rules';
import { reviewChanges, type JudgedHop } from '@/lib/preflight/judge';
import type { PermissionChange } from '@/lib/preflight/permissions';
import type { BundleChanges } from '@/lib/preflight/review';

type LabelledHop = JudgedHop & { label: string };

/** What differs between today and the end of a route. The first package is the operator, and the rest its dependencies. */
export function netChange(plans: LabelledHop[], packages: string[]): BundleChanges {
  const [own, ...dependencies] = packages.map((name) => netChangeOf(plans, name)) as [
    BundleChanges,
    ...BundleChanges[],
  ];
  const ofDependency = ({ move, permissions }: BundleChanges): PermissionChange[] =>
    permissions.gained.map((grant) =>
      grant.holder === OPERATOR ? { ...grant, holder: `the dependency ${move.package}` } : grant,
    );
  const all = [own, ...dependencies];
  return {
    ...own,
    permissions: {
      gained: [...own.permissions.gained, ...dependencies.flatMap(ofDependency)],
      lost: own.permissions.lost,
      notChecked: [...new Set(all.flatMap(({ permissions }) => permissions.notChecked))],
    },
    crds: all.flatMap(({ crds }) => crds),
    workloads: own.workloads.known
      ? known(all.flatMap(({ workloads }) => (workloads.known ? workloads.value : [])))
      : own.workloads,
  };
}

/** Each hop's bundle is compared with what runs today, and a part belongs to the hop from which it is there for good. */
function netChangeOf(plans: LabelledHop[], name: string): BundleChanges {
  const hops = plans.flatMap(({ rollout, cluster, label }) =>
    rollout.bundles.filter(({ move }) => move.package === name).map((bundle) => ({ bundle, cluster, label })),
  );
  const [first, last] = [hops[0]!, hops.at(-1)!];
  const { current, shippedBefore, installedCrds, move } = first.bundle;
  // What first shows after a hop that could not be read may have come with that one.
  const readable = hops.flatMap((hop, index) => {
    const start = hops.slice(0, index).findLastIndex(({ bundle }) => bundle.next.known) + 1;
    return hop.bundle.next.known ? { ...hop, label: start < index ? `${hop.label} or earlier` : hop.label } : [];
  });
  const losses = lossesIn(plans.map(({ review }) => review));
  const sofar = (readable.length > 0 ? readable : [last]).map(({ bundle, label }) => ({
    label,
    changes: reviewChanges({ ...bundle, current, shippedBefore, installedCrds }, first.cluster, losses),
  }));
  const end = sofar.at(-1)!.changes;

  const attribute = <Part>(
    partsOf: (changes: BundleChanges) => Part[],
    keyOf: (part: Part) => string,
  ): Map<string, string> => {
    let since = new Map<string, string>();
    for (const { label, changes } of sofar) {
      const before = since;
      since = new Map(
        partsOf(changes)
          .map(keyOf)
          .map((key) => [key, before.get(key) ?? label]),
      );
    }
    return since;
  };
  const labelled = <Part>(partsOf: (changes: BundleChanges) => Part[], keyOf: (part: Part) => string): Part[] => {
    const since = attribute(partsOf, keyOf);
    return partsOf(end).map((part) => ({ ...part, hop: since.get(keyOf(part)) }));
  };
  const fieldKey = (crd: CrdReview, { version, path, change }: CrdReview['fields'][0]): string =>
    `${crd.name} ${version} ${path} ${change}`;
  const fieldHops = attribute(
    ({ crds }) => crds.flatMap((crd) => crd.fields.map((field) => fieldKey(crd, field))),
    String,
  );

  const unread = hops.filter(({ bundle }) => !bundle.next.known).map(({ label }) => label);
  const gap = unread.length > 0 ? `The manifests of ${name} could not be read at ${listOf(unread)}.` : undefined;
  return {
    move: { ...last.bundle.move, replaces: move.replaces, from: move.from },
    permissions: {
      gained: labelled(({ permissions }) => permissions.gained, permissionKey),
      lost: labelled(({ permissions }) => permissions.lost, permissionKey),
      notChecked: [...(gap ? [gap] : []), ...end.permissions.notChecked],
    },
    crds: labelled(
      ({ crds }) => crds,
      (crd) => `${crd.name} ${crd.change}`,
    ).map((crd) => ({
      ...crd,
      fields: crd.fields.map((field) => ({ ...field, hop: fieldHops.get(fieldKey(crd, field)) })),
    })),
    workloads: end.workloads.known
      ? known(
          labelled(
            ({ workloads }) => (workloads.known ? workloads.value : []),
            (change) => JSON.stringify(change),
          ),
        )
      : end.workloads,
    steps: [],
    unread: gap ?? end.unread,
  };
}

/** What the operator may do for a while on the route, though neither today nor at its end. */
export function passingGrants(
  hops: { version: string; bundles: BundleChanges[] }[],
  net: BundleChanges | undefined,
): PermissionChange[] {
  const lasting = new Set(net?.permissions.gained.map(permissionKey));
  const held = new Map<string, PermissionChange>();
  const lostFirst = new Set<string>();
  const passing: PermissionChange[] = [];
  for (const { version, bundles } of hops) {
    const { gained, lost } = bundles[0]!.permissions;
    for (const key of lost.map(permissionKey)) {
      if (!held.has(key)) lostFirst.add(key);
      else if (!lasting.has(key) && !lostFirst.has(key)) passing.push(held.get(key)!);
      held.delete(key);
    }
    for (const grant of gained) held.set(permissionKey(grant), { ...grant, hop: version });
  }
  return passing;
}
