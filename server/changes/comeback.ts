import { valueAt } from '@/lib/base/documents/paths';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change, Step } from '@/lib/changes/change';
import { awaitedPlanOf, passedPin } from '@/lib/changes/reinstall';
import type { Review } from '@/lib/preflight/review';
import { isManual } from '@/lib/state/approval-mode';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import { crdNamesOf, describeOperator } from '@/lib/state/operator';
import type { BundleRequest } from '@/server/preflight/preflight';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';

export interface ComebackRequest {
  before: NamespaceModel;
  after: NamespaceModel;
  /** The CSV that comes back. */
  csv: string;
  /** The first plan that OLM writes afterwards, and its checks. */
  bundles: BundleRequest[];
  preflight: Review;
  /** How the operator's history names the change. */
  action: string;
  /** Reads past the watch cache, as a change must. */
  fresh?: boolean;
}

const setsApproval = (step: Step): boolean =>
  step.action === 'patch' && valueAt(step.patch, ['spec', 'installPlanApproval']) !== undefined;

/** Makes a change that stops an operator go on to bring it back, or refuses it where that could not be done. */
export async function withComeback(session: Session, change: Change, request: ComebackRequest): Promise<Change> {
  const { before, after, csv, bundles, preflight, action } = request;
  const { namespace } = after;
  // A neighbour that stands in as Manual can make the plan wait too.
  const mayWait = after.subscriptions.some(isManual) || change.steps.some(setsApproval);
  const { move } = preflight.bundles.find((each) => each.move.csv === csv)!;
  const packageName = bundles.find((each) => each.csv === csv)?.package ?? move.package ?? csv;
  const own = before.operators.find(({ subscription }) => subscription?.spec?.name === packageName)?.csvs ?? [];
  const others = (after.forecast.steps[0] ?? [])
    .filter(({ bundle }) => bundle !== csv)
    .map(({ package: name, version, replaces }) =>
      replaces ? `upgrades ${name} from ${replaces.version} to ${version}` : `installs ${name} ${version}`,
    );
  const replaced = [
    ...own.flatMap(({ spec }) => crdNamesOf(spec)),
    ...preflight.bundles.flatMap(({ crds }) => crds.map(({ name }) => name)),
  ];
  // A spread that gains fields is slow in V8, and a report has thousands of repairs.
  return Object.assign({}, change, {
    refusal: change.refusal ?? passedPin(after, packageName) ?? (await crdTakenUnderV1(session, replaced, request)),
    approves: {
      ...awaitedPlanOf(after, bundles, csv),
      words: mayWait
        ? `Approve the plan that OLM then writes, if it installs exactly ${listOf(
            bundles.map((each) => each.csv),
            Infinity,
          )}, and wait until ${csv} runs.`
        : `Wait until OLM has installed ${csv}, and it runs.`,
      isUnchecked: preflight.bundles.some(({ unread }) => unread !== undefined),
    },
    consequences: [
      ...(change.consequences ?? []),
      ...(others.length > 0
        ? [`One plan covers the namespace, so the same plan also ${listOf(others, Infinity)}.`]
        : []),
    ],
    laterRights: mayWait
      ? [
          {
            right: { verb: 'patch', type: RESOURCES.installPlans, namespace },
            purpose: 'approve the plan that follows',
          },
        ]
      : undefined,
    record: { action, namespace, package: packageName, from: own.at(-1)?.spec?.version, to: move.to ?? csv },
  } satisfies Partial<Change>);
}

/** Operators of OLM v0 may share a CRD, and the preflight judges that. An extension's CRD is its alone. */
async function crdTakenUnderV1(
  session: Session,
  crds: string[],
  { fresh }: ComebackRequest,
): Promise<string | undefined> {
  for (const { name, v1 } of await readCrdOwnership(session, crds, { fresh })) {
    const owners = listOf(v1.owners.map(describeOperator));
    if (owners) return `The plan would overwrite CRD ${name}, which belongs to ${owners}.`;
    if (v1.gap) return `The plan would overwrite CRD ${name}, and an extension may own it. ${v1.gap}`;
  }
  return undefined;
}
