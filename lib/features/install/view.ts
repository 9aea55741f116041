import type { Unchecked } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { Permission } from '@/lib/base/kube/access';
import type { Requirement } from '@/lib/catalog/properties';
import { describeRequirement, meetsRequirement } from '@/lib/catalog/requirements';
import { catalogOfManifest } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { factsOfCsv, originalCsvs } from '@/lib/state/csv';
import type { InstallDraft } from './draft';
import type { InstallForecast, InstallPlanAhead } from './forecast';
import type { JudgedInstall } from './judge';
import { apisOfSelection, type OfferedChannel } from './selection';

interface DependencyView {
  /** `needs-upgrade` is a neighbour that OLM moves to a version that suits. */
  status: 'installed' | 'added' | 'needs-upgrade' | 'missing';
  need: string;
  provider?: string;
  from?: string;
}

export interface InstallView extends Omit<InstallDraft, 'selection'> {
  displayName: string;
  /** Every catalog that has a package of this name. */
  catalogs: string[];
  channels: Omit<OfferedChannel, 'versions'>[];
  defaultChannel?: string;
  channel: OfferedChannel;
  version: string;
  /** The OperatorGroup that the namespace already has. */
  group?: string;
  apis: string[];
  /** Absent where they cannot be worked out. */
  dependencies?: DependencyView[];
  /** The plans that OLM would write in the namespace, the install's own first. */
  plans: InstallPlanAhead[];
  findings: Finding[];
  unchecked: Unchecked[];
  isNewNamespace: boolean;
  permission: Permission;
}

export function installViewOf(
  { state, around, ahead, findings, unchecked, ...judged }: JudgedInstall,
  permission: Permission,
): InstallView {
  const { selection, ...draft } = judged.draft;
  const namesakes = state.packageManifests.items.filter(({ metadata }) => metadata.name === selection.packageName);
  return {
    ...draft,
    displayName: selection.description?.displayName || selection.packageName,
    catalogs: [...new Set([...namesakes.map(catalogOfManifest), selection.catalog].map(catalogKey))].sort(),
    channels: selection.channels.map(({ versions, ...channel }) => channel),
    defaultChannel: selection.defaultChannel,
    channel: selection.channel,
    version: selection.version.name,
    group: inNamespace(state.operatorGroups, draft.namespace)[0]?.metadata.name,
    apis: [...new Set(apisOfSelection(selection).map(({ kind }) => kind))],
    dependencies: ahead && dependenciesOf(state, judged.draft, ahead),
    plans: ahead?.plans ?? [],
    findings,
    unchecked,
    isNewNamespace: around.namespace === 'absent',
    permission,
  };
}

function dependenciesOf(
  state: ClusterState,
  draft: InstallDraft,
  { plans: [first], forecast }: InstallForecast,
): DependencyView[] | undefined {
  const need = (bundle: string | undefined, requirement: Requirement): string =>
    `${bundle} requires ${describeRequirement(requirement)}`;
  if (!first) {
    const missing = forecast.conflicts.flatMap(({ requirements }) => requirements).filter(({ isMissing }) => isMissing);
    const views = missing.map(({ requiredBy, requirement }) => ({
      status: 'missing' as const,
      need: need(requiredBy[0]?.bundle, requirement),
    }));
    return views.length > 0 ? views : undefined;
  }
  const planned = [...first.caused, ...first.due];
  const coming = planned.flatMap(({ bundle, catalog, channel, replaces, requiredBy }) =>
    requiredBy
      .filter((needer) => needer.bundle !== bundle && first.caused.some((caused) => caused.bundle === needer.bundle))
      .map((needer): DependencyView => ({
        status: replaces ? 'needs-upgrade' : 'added',
        need: need(needer.bundle, needer.requirement),
        provider: bundle,
        from: `${catalog}, channel ${channel}`,
      })),
  );
  const { bundle } = draft.selection;
  const staying = originalCsvs(state, draft.namespace).filter(
    (csv) => !planned.some(({ replaces }) => replaces?.name === csv.metadata.name),
  );
  const present = (bundle?.requires ?? []).flatMap((requirement): DependencyView[] => {
    const csv = staying.find((each) =>
      meetsRequirement(requirement, factsOfCsv(each).packageName ?? '', factsOfCsv(each)),
    );
    return csv ? [{ status: 'installed', need: need(bundle?.name, requirement), provider: csv.metadata.name }] : [];
  });
  return [...present, ...coming];
}
