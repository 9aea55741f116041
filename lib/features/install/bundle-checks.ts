import type { Gvk } from '@/lib/base/kube/objects';
import type { CsvDescription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { describeLoss, summarizeLosses } from '@/lib/preflight/data-loss';
import {
  describeFailures,
  describeHarm,
  harmsIn,
  notCheckedIn,
  reasonsNotChecked,
  type Review,
} from '@/lib/preflight/review';
import { rivalGroups } from '@/lib/state/api-rivals';
import type { ClusterState } from '@/lib/state/cluster-state';
import { apisOf } from '@/lib/state/csv';
import { describeTargets, missingModes, targetsOf } from '@/lib/state/install-modes';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import type { Draft } from './draft';
import type { InstallForecast } from './forecast';
import { blocker, note, warning, type InstallCheck } from './install-check';
import { selectionFor, type Selection } from './selection';

export const apisOfSelection = ({ bundle, description }: Selection): Gvk[] =>
  bundle?.provides ?? apisOf(description, 'owned');

/** The operator and all that comes with it get the same checks, from what the catalog says of each. */
export function checkBundles(
  state: ClusterState,
  draft: Draft,
  { plans, possible }: InstallForecast,
  kubernetesVersion: string | undefined,
): InstallCheck[] {
  const { selection } = draft;
  const companions = [...(plans[0]?.caused ?? []), ...(plans.length <= 1 ? possible : [])]
    .filter(({ bundle }) => bundle !== selection.version.name)
    .map(({ catalog, package: name, channel, bundle }) =>
      selectionFor(state, { catalog, package: name, channel, version: bundle }),
    );
  return [selection, ...companions].flatMap((each) => {
    const { name } = each.version;
    const label = each === selection ? name : `Its dependency ${name}`;
    return [
      ...checkRivals(state, draft, each, label),
      ...checkModes(draft, each, label),
      ...checkKubernetes(each, label, kubernetesVersion),
      ...checkDeprecation(each),
    ];
  });
}

function checkRivals(
  state: ClusterState,
  { namespace, targets }: Draft,
  selection: Selection,
  label: string,
): InstallCheck[] {
  return rivalGroups(state, namespace, targets, apisOfSelection(selection)).map(({ group, apis }) =>
    blocker(
      `${label} provides ${listOf(apis, 3)}, which an operator in ${group.metadata.namespace} already provides for ${describeTargets(targetsOf(group))}. ` +
        "OLM would overwrite that operator's CRDs, and then fail the new one, because their namespaces overlap." +
        (selection.version.name === label
          ? ''
          : ` Install into ${group.metadata.namespace} to use the operator that is there.`),
      group,
    ),
  );
}

function checkModes({ namespace, targets }: Draft, selection: Selection, label: string): InstallCheck[] {
  const { description, isDescribedByHead, channel } = selection;
  if (!description?.installModes) {
    return [
      warning(
        `${label} has no install modes that can be read, so it may not be able to watch ${describeTargets(targets)}.`,
      ),
    ];
  }
  const missing = missingModes(description.installModes, targets, namespace);
  const byHead = `${label} is judged by the install modes of its channel's head, ${channel.head}, since the catalog does not describe older versions.`;
  return [
    ...(missing.length > 0
      ? [blocker(`${label} cannot watch ${describeTargets(targets)}: it lacks the install mode ${listOf(missing)}.`)]
      : []),
    ...(isDescribedByHead ? [note(byHead)] : []),
  ];
}

function checkKubernetes(
  { description, isDescribedByHead, channel }: Selection,
  label: string,
  running?: string,
): InstallCheck[] {
  const minimum: CsvDescription['minKubeVersion'] = description?.minKubeVersion;
  const outcome = checkMinKubeVersion(minimum, running);
  if (outcome === 'met') return [];
  const who = isDescribedByHead ? `The channel's head, ${channel.head},` : label;
  if (outcome === 'unknown')
    return [note(`${who} needs Kubernetes ${minimum}, and the cluster's version is not known.`)];
  return [
    (isDescribedByHead ? warning : blocker)(
      outcome === 'invalid'
        ? `${who} has the minKubeVersion "${minimum}", which OLM cannot read, so its CSV would stay Pending.`
        : `${who} needs Kubernetes ${minimum}, and this cluster runs ${running}.`,
    ),
  ];
}

function checkDeprecation({ packageName, deprecation, channel, version }: Selection): InstallCheck[] {
  const notices = [
    [`Package ${packageName}`, deprecation],
    [`Channel ${channel.name} of ${packageName}`, channel.deprecation],
    [version.name, version.deprecation],
  ];
  return notices.flatMap(([what, notice]) => (notice === undefined ? [] : warning(`${what} is deprecated. ${notice}`)));
}

/** The catalog alone answers these two, for a bundle whose manifests are out of reach too. */
export const ANSWERED_BY_CATALOG = ['api-conflict', 'unsupported-install-mode'];

/** Where the dependencies are unknown, one of them may well bring the API that the operator lacks. */
export const NEEDING_DEPENDENCIES = ['requirements-not-met', 'missing-api'];

/** `judged` has the first plan, and then those that follow with no approval. */
export function checkPreflight(judged: Review[], { waitsForApproval }: Draft): InstallCheck[] {
  return judged.flatMap(({ bundles, checks: all }, index) => [
    ...bundles.flatMap(({ move, checks, unread, dataLoss }) => {
      const open = notCheckedIn(checks);
      const losses = dataLoss?.losses ?? [];
      const lost = losses.slice(0, 3).map(describeLoss).join(' ');
      const why = unread ?? [...new Set(open.map(({ unchecked }) => unchecked[0]!.reason))].join(' ');
      return [
        ...describeFailures(checks).map((message) =>
          index === 0
            ? blocker(`${move.csv} would fail. ${message}`)
            : warning(`The upgrade to ${move.csv}, which follows by itself, would fail. ${message}`),
        ),
        ...(losses.length > 0 ? [warning(`${move.csv} ${summarizeLosses(losses)}. ${lost}`)] : []),
        ...(open.length > 0 && index === 0
          ? [note(`${open.length} of ${checks.length} predictions could not be made for ${move.csv}. ${why}`)]
          : []),
      ];
    }),
    ...harmsIn(all).map((harm) => warning(describeHarm(harm))),
    ...(index === 0 && reasonsNotChecked(all, 'affects-others').length > 0
      ? [
          waitsForApproval
            ? note(
                "Whether it harms other namespaces cannot be checked yet. Read its plan's review before you approve.",
              )
            : warning(
                `Whether it harms other namespaces could not be checked. ${reasonsNotChecked(all, 'affects-others')[0]} With Manual approval you can review its plan first.`,
              ),
        ]
      : []),
  ]);
}
