import type { KubeObject } from '@/lib/base/kube/objects';
import type * as olm from '@/lib/base/kube/olm';
import { OLM_KINDS } from '@/lib/base/kube/olm-kinds';
import type { ResourceType } from '@/lib/base/kube/resources';
import { copiedFrom } from '@/lib/state/csv';
import { conditionOf } from '@/lib/state/extensions';
import { describeTargets, targetsOf } from '@/lib/state/install-modes';

export type OlmKindName = keyof typeof OLM_KINDS;
type ObjectOf<Name extends OlmKindName> = NonNullable<(typeof OLM_KINDS)[Name]['objectType']>;

/** Each kind's columns, which are also the summary on its page. They are OLM's own fields, uninterpreted. */
const FIELDS: { [Name in OlmKindName]: Record<string, (object: ObjectOf<Name>) => string | number | undefined> } = {
  subscriptions: {
    Package: ({ spec }) => spec?.name,
    Catalog: ({ spec }) => spec?.source,
    Channel: ({ spec }) => spec?.channel,
    Approval: ({ spec }) => spec?.installPlanApproval,
    State: ({ status }) => status?.state,
  },
  installPlans: {
    CSVs: ({ spec }) => spec?.clusterServiceVersionNames?.join(', '),
    Approval: ({ spec }) => spec?.approval,
    Approved: ({ spec }) => (spec?.approved ? 'yes' : 'no'),
    Phase: ({ status }) => status?.phase,
  },
  csvs: {
    Version: ({ spec }) => spec?.version,
    Replaces: ({ spec }) => spec?.replaces,
    Phase: ({ status }) => status?.phase,
    Reason: (csv) => (copiedFrom(csv) ? `Copied from ${copiedFrom(csv)}` : csv.status?.reason),
  },
  catalogSources: {
    Title: ({ spec }) => spec?.displayName,
    Publisher: ({ spec }) => spec?.publisher,
    Source: ({ spec }) => spec?.image ?? spec?.address ?? spec?.configMap,
    Connection: ({ status }) => status?.connectionState?.lastObservedState,
  },
  operatorGroups: {
    Targets: (group) => describeTargets(targetsOf(group)),
    'Service account': ({ spec }) => spec?.serviceAccountName,
    'Upgrade strategy': ({ spec }) => spec?.upgradeStrategy,
  },
  operatorConditions: {
    Upgradeable: ({ status }) => upgradeable(status),
    Override: ({ spec }) => upgradeable({ conditions: spec?.overrides }),
  },
  operators: { Components: ({ status }) => status?.components?.refs?.length },
  olmConfigs: { 'Copied CSVs': ({ spec }) => (spec?.features?.disableCopiedCSVs ? 'disabled' : 'enabled') },
  clusterExtensions: {
    Package: ({ spec }) => spec?.source?.catalog?.packageName,
    Version: ({ spec }) => spec?.source?.catalog?.version,
    'Runs in': ({ spec }) => spec?.namespace,
    Installed: ({ status }) => status?.install?.bundle?.version,
    Progressing: (extension) => conditionOf(extension, 'Progressing')?.reason,
  },
  clusterCatalogs: {
    Image: ({ spec }) => spec?.source?.image?.ref,
    Priority: ({ spec }) => spec?.priority,
    Availability: ({ spec }) => spec?.availabilityMode,
    Serving: (catalog) => conditionOf(catalog, 'Serving')?.status,
  },
};

export function olmKindByPlural(plural: string): { name: OlmKindName; type: ResourceType } | undefined {
  const [name, type] = Object.entries(OLM_KINDS).find(([, candidate]) => candidate.plural === plural) ?? [];
  return type && { name: name as OlmKindName, type };
}

export function fieldNamesOf(kind: OlmKindName): string[] {
  return Object.keys(FIELDS[kind]);
}

export function tableCellsOf(kind: OlmKindName, object: KubeObject): string[] {
  return Object.values(FIELDS[kind]).map((field) => String(field(object as never) ?? ''));
}

function upgradeable(status: olm.OperatorCondition['status']): string | undefined {
  return status?.conditions?.find(({ type }) => type === 'Upgradeable')?.status;
}
