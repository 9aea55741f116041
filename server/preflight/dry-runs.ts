import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { known } from '@/lib/base/check/fact';
import { valueAt } from '@/lib/base/documents/paths';
import { isFailure } from '@/lib/base/errors';
import type { Deployment, PodSpec } from '@/lib/base/kube/builtin';
import { apiVersionOf, type KubeObject } from '@/lib/base/kube/objects';
import { fullResourceName, refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { isSecret } from '@/lib/base/kube/sanitize';
import { memoize } from '@/lib/base/memoize';
import { appliedApi } from '@/lib/preflight/applied-api';
import { dryRunKey, notRun, readRefusal, type DryRun } from '@/lib/preflight/dry-run';
import { objectKey, type ClusterFacts } from '@/lib/preflight/cluster-facts';
import { deploymentsOf, freesRoomFirst, podOf } from '@/lib/preflight/operator-pods';
import { stepsOfKind, type PlannedBundle, type ResolvedStep, type Rollout } from '@/lib/preflight/rollout';
import type { Session } from '@/server/session/session';
import { judgesCrdsAlone } from './crd-admission';
import { isFresh, KEEP, keptOnDisk, noteOutage, remembered } from './reads';
import { findType } from './served-apis';

const DRY_RUN = { dryRun: true, lenient: true };
const DEPENDS = 'It depends on something that an earlier step changes.';

const turnsOf = memoize<Session, ReturnType<typeof pLimit>>(() => pLimit(4));
const digestOf = memoize((object: object) => createHash('sha256').update(JSON.stringify(object)).digest('hex'));

/**
 * Sends each step, Deployment and Pod to a live API server as a dry run, as the user. `changedEarlier` has the
 * `objectKey` of all that an earlier hop rewrites: today's cluster says nothing about updating those.
 */
export async function dryRunRollout(
  session: Session,
  rollout: Rollout,
  cluster: ClusterFacts,
  changedEarlier: ReadonlySet<string>,
): Promise<Map<string, DryRun>> {
  if (session.info.kind !== 'live' || session.info.readOnlyReason) return new Map();
  if (cluster.namespace.known && !cluster.namespace.value) return new Map();
  const rewritten = new Set([...changedEarlier, ...rollout.steps.map(({ kind, name }) => objectKey(kind, name))]);
  const runs = rollout.bundles.flatMap((bundle) => {
    const run = (kind: string, name: string, send: () => Promise<DryRun>): Promise<[string, DryRun]> =>
      (changedEarlier.has(objectKey(kind, name)) ? Promise.resolve(notRun(DEPENDS)) : send()).then((result) => [
        dryRunKey(bundle.move.csv, kind, name),
        result,
      ]);
    const deployments = bundle.next.known ? deploymentsOf(bundle.next.value, bundle.namespace, bundle.config) : [];
    return [
      ...bundle.steps.map((step) =>
        run(step.kind, step.name, () => dryRunStep(session, step, bundle, cluster, rewritten)),
      ),
      ...deployments.flatMap((deployment) => [
        run('Deployment', deployment.metadata.name, () => dryRunDeployment(session, deployment, rollout, cluster)),
        run('Pod', deployment.metadata.name, () => dryRunPod(session, deployment, bundle, rollout, cluster)),
      ]),
    ];
  });
  return new Map(await Promise.all(runs));
}

async function dryRunStep(
  session: Session,
  step: ResolvedStep,
  { namespace }: PlannedBundle,
  cluster: ClusterFacts,
  rewritten: ReadonlySet<string>,
): Promise<DryRun> {
  const { manifest, kind, name } = step;
  if (!manifest.known) return notRun(manifest.reason);
  if (isSecret(appliedApi(step))) return notRun("olmscope never holds a Secret's values.");
  const type = await findType(session, appliedApi(step));
  if (!type.known) return notRun(type.reason);
  const { labels, annotations } = manifest.value.metadata;
  const metadata = {
    name,
    namespace: type.value.namespaced ? namespace : undefined,
    labels: { ...labels, 'olm.managed': 'true' },
    annotations,
  };
  const object = { ...manifest.value, apiVersion: apiVersionOf(type.value), metadata, status: undefined };
  const result = await send(session, type.value, object, `${digestOf(manifest.value)} ${namespace}`, cluster);
  return discount(result, [
    // The check of stored versions names this failure.
    /status\.storedVersions/,
    // Today's schema judges it, and an earlier step replaces that.
    rewritten.has(objectKey(RESOURCES.crds.kind, fullResourceName(type.value))) && /" is invalid: /,
    // OLM reads these into its own types first, which fills in what is missing.
    ['ClusterServiceVersion', 'Subscription'].includes(kind) && /" is invalid: /,
  ]);
}

async function dryRunDeployment(
  session: Session,
  deployment: Deployment,
  { deletesFirst }: Rollout,
  cluster: ClusterFacts,
): Promise<DryRun> {
  const result = await send(session, RESOURCES.deployments, deployment, digestOf(deployment), cluster);
  return discount(result, [/spec\.selector: .*field is immutable/, Boolean(deletesFirst?.length) && /exceeded quota/]);
}

async function dryRunPod(
  session: Session,
  deployment: Deployment,
  { next }: PlannedBundle,
  rollout: Rollout,
  cluster: ClusterFacts,
): Promise<DryRun> {
  const { name, namespace } = deployment.metadata;
  const template = podOf(deployment);
  const attempt = (spec: PodSpec | undefined): Promise<DryRun> => {
    // Some policies refuse a Pod that no controller owns.
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name, uid: 'dry-run', controller: true };
    const metadata = { ...template.metadata, name: `${name}-dry-run`, namespace, ownerReferences: [owner] };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata, spec };
    return send(session, RESOURCES.pods, pod, digestOf(pod), cluster);
  };
  const ships = (kind: string, wanted: unknown): boolean =>
    stepsOfKind(rollout.steps, kind).some((step) => step.name === wanted);
  const { permissions = [], clusterPermissions = [] } = (next.known && next.value.spec?.install?.spec) || {};
  const grants = [...permissions, ...clusterPermissions];
  const account = template.spec?.serviceAccountName ?? valueAt(template.spec, ['serviceAccount']);
  const bringsAccount = ships('ServiceAccount', account) || grants.some((each) => each.serviceAccountName === account);
  const bringsClass = ships('PriorityClass', valueAt(template.spec, ['priorityClassName']));

  const spec = { ...template.spec, ...(bringsClass && { priorityClassName: undefined }) };
  const first = await attempt(spec);
  // Until its own account exists, the namespace's default one stands in.
  const standsIn =
    bringsAccount && first.outcome === 'rejected' && /error looking up service account/.test(first.message);
  const result = standsIn
    ? await attempt({ ...spec, serviceAccountName: 'default', serviceAccount: 'default' } as PodSpec)
    : first;
  return discount(result, [
    standsIn && /service ?account/i,
    /serviceaccount "default" not found/,
    bringsClass && /priority/i,
    freesRoomFirst(deployment, rollout, cluster) && /exceeded quota/,
    // On OpenShift the Pod's account gets its security context constraints from the roles that come with it.
    /security context constraint/,
  ]);
}

/** A refusal that matches is an artefact of asking before the earlier steps have run. */
function discount(result: DryRun, patterns: (RegExp | false)[]): DryRun {
  const isArtefact = result.outcome === 'rejected' && patterns.some((each) => each && each.test(result.message));
  return isArtefact ? notRun(`${DEPENDS} The API server said: ${result.message}`) : result;
}

/** Creates, and updates where that meets an existing object, as OLM does. */
async function send(
  session: Session,
  type: ResourceType,
  object: KubeObject,
  digest: string,
  cluster: ClusterFacts,
): Promise<DryRun> {
  const permission = await session.permission({ verb: 'create', type, namespace: object.metadata.namespace });
  if (!permission.allowed) return notRun(permission.reason);
  const ask = async (): Promise<DryRun> => {
    try {
      await session.cluster.create(type, object, DRY_RUN).catch(async (error: unknown) => {
        if (!isFailure(error, 'conflict')) throw error;
        if (['ClusterServiceVersion', 'Subscription', 'Pod'].includes(type.kind)) return;
        const { resourceVersion } = (await session.cluster.get(refOf(type, object))).metadata;
        await session.cluster.replace(type, { ...object, metadata: { ...object.metadata, resourceVersion } }, DRY_RUN);
      });
      return { outcome: 'accepted' };
    } catch (error) {
      noteOutage(session, error);
      return readRefusal(error);
    }
  };
  // A change to the namespace's own limits shows at once; one to a cluster's policies, once the answer has expired.
  const limits = [cluster.namespace, cluster.quotas, cluster.limitRanges]
    .flatMap((fact) => (fact.known ? (fact.value ?? []) : []))
    .map(({ metadata }) => metadata.resourceVersion);
  const key = `dry run ${digest} ${limits.join()}`;
  const answer = await remembered(session, key, KEEP.aMinute, async () =>
    known(await (type === RESOURCES.crds ? askOfCrd(session, object, digest, cluster, ask) : ask())),
  );
  return answer.known ? answer.value : notRun(answer.reason);
}

/**
 * The API server compiles a CRD's schema, which can take it a second. So only a few are sent at once, and one that it
 * has accepted is not sent again while it could only say the same. A gate asks it all the same.
 */
async function askOfCrd(
  session: Session,
  { metadata }: KubeObject,
  digest: string,
  { crds, kubernetesVersion, namespace }: ClusterFacts,
  ask: () => Promise<DryRun>,
): Promise<DryRun> {
  const inTurn = (): Promise<DryRun> => turnsOf(session)(ask);
  const existing = crds.get(metadata.name);
  const isSettled = existing?.known && kubernetesVersion.known && namespace.known;
  if (!isSettled || session.info.shared || isFresh(session) || !(await judgesCrdsAlone(session))) return inTurn();
  const { uid, resourceVersion } = existing.value?.metadata ?? {};
  // The Namespace tells one cluster from another.
  const keys = ['dry run', digest, uid, resourceVersion, kubernetesVersion.value, namespace.value?.metadata.uid];
  return keptOnDisk(session, keys, inTurn, ({ outcome }) => outcome === 'accepted');
}
