import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { Job } from '@/lib/base/kube/builtin';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle, findPackage } from '@/lib/catalog/model';
import { deleteStep } from '@/lib/changes/steps';
import { dependenciesOf } from '@/lib/resolver/v0/route';
import { contentsOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { doctorCheck, type DoctorFault } from '../check';
import { PATIENCE_MINUTES } from '../clock';
import type { OlmNamespaceFacts } from '../facts';
import { failuresOf, TOO_LARGE } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { deletePlanStep, reasonToKeep } from '../repairs/plan';
import { awaitsPlan, nextBundle } from '../resolution';
import { adviceOnPull, troubleOfJob, type PodTrouble } from '../workloads';

const PULL_FAILURE = /ErrImage|ImagePull|InvalidImageName|(pull|pulling)( and unpack)? image/i;

/** A sign that a Subscription's bundles are being unpacked, or could not be. */
interface Unpacking {
  /** Absent where a plan is all that can be read. */
  subscription?: Subscription;
  evidence: Evidence;
  /** False where OLM says only that it is unpacking, and the Job must tell whether that will ever end. */
  hasFailed: boolean;
  /** Its own bundle first, then those of its dependencies. The Jobs run in their catalogs' namespaces. */
  bundles: { image?: string; namespace: string }[];
  /** Older releases wrote the plan first, and unpacked afterwards. */
  plan?: InstallPlan;
}

type FollowedUnpacking = Unpacking & { jobs: Job[]; trouble?: PodTrouble };

export default doctorCheck({
  rule: 'bundle-unpack-failed',
  title: 'Bundle cannot be unpacked',
  about: "A bundle's image cannot be pulled, or the Job that unpacks it is refused its Pod.",
  severity: 'error',
  advice: 'Repair what the evidence quotes, then retry.',
  order: 90,
  stopsResolution: true,
  planMessage: /bundle (unpacking|extract job) failed/i,
  extensionMessage:
    /error (creating image source|copying image|getting manifest|parsing image reference|applying image)|reading manifest|pinging container registry|Source image rejected/,
  inNamespace(facts) {
    const unpackings = isKnown(facts.state.subscriptions, facts.namespace)
      ? facts.subscriptions.flatMap(
          (each) => unpackingOnPlan(facts, planOf(facts, each), each) ?? unpackingOn(facts, each) ?? [],
        )
      : [unpackingOnPlan(facts, facts.plans[0]) ?? []].flat();
    return judge(facts, unpackings);
  },
  inFailedExtension: ({ model, message }) => [
    {
      summary: `OLM v1 cannot pull the image of ${model.incoming?.bundle.name ?? `the bundle of ${model.filter.packageName}`}.`,
      advice: adviceOnPull(message, 'operator-controller'),
      repairs: pinToInstalled(model),
    },
  ],
});

async function judge(facts: OlmNamespaceFacts, unpackings: Unpacking[]): Promise<DoctorFault[]> {
  const followed = await Promise.all(unpackings.map((unpacking) => follow(facts, unpacking)));
  const suspects = followed.filter(
    ({ hasFailed, trouble, jobs }) => hasFailed || trouble || jobs.some((job) => hasFailedOrHangs(facts, job)),
  );
  // The condition is on every Subscription here; the failed Job or the quoted image tells whose bundle it is.
  const proven = suspects.filter(
    ({ jobs, bundles, evidence }) =>
      jobs.length > 0 || bundles.some(({ image }) => image && evidence.raw?.includes(image)),
  );
  const likeliest = suspects.find(({ subscription }) => !subscription?.status?.installedCSV) ?? suspects[0];
  return (proven.length > 0 ? proven : likeliest ? [likeliest] : []).map((culprit) => faultOf(facts, culprit));
}

/** The Events that say why expire, so a Job that outlasts OLM's own timeout counts without them. */
function hasFailedOrHangs({ clock }: OlmNamespaceFacts, { metadata, status }: Job): boolean {
  return (
    Boolean(trueCondition(status?.conditions, 'Failed')) ||
    clock.isOlderThan(PATIENCE_MINUTES, metadata.creationTimestamp)
  );
}

function unpackingOn(facts: OlmNamespaceFacts, subscription: Subscription): Unpacking | undefined {
  const conditions = subscription.status?.conditions;
  const failed = trueCondition(conditions, 'BundleUnpackFailed');
  const condition = failed ?? trueCondition(conditions, 'BundleUnpacking');
  if (!condition || TOO_LARGE.test(condition.message ?? '') || awaitsPlan(facts, subscription) === false)
    return undefined;
  const next = nextBundle(facts, subscription);
  const bundles = (next ? [next, ...dependenciesOf(facts.model.forecast.steps[0]!, next)] : []).map((planned) => {
    const id = catalogIdOfKey(planned.catalog);
    const contents = contentsOf(facts.state, id);
    const pkg = contents && findPackage(contents, planned.package);
    return { image: pkg && findBundle(pkg, planned.bundle)?.image, namespace: id.namespace };
  });
  return {
    subscription,
    evidence: evidenceOn(subscription, condition.type ?? '', condition.message),
    hasFailed: failed !== undefined || PULL_FAILURE.test(condition.message ?? ''),
    bundles: bundles.length > 0 ? bundles : [{ namespace: subscribedCatalog(subscription).namespace }],
  };
}

function planOf({ plans }: OlmNamespaceFacts, { status }: Subscription): InstallPlan | undefined {
  return plans.find(({ metadata }) => metadata.name === status?.installPlanRef?.name);
}

function unpackingOnPlan(
  facts: OlmNamespaceFacts,
  plan: InstallPlan | undefined,
  subscription?: Subscription,
): Unpacking | undefined {
  if (!plan || plan.status?.phase === 'Complete') return undefined;
  const lookup = plan.status?.bundleLookups?.find(({ identifier, conditions }) =>
    subscription ? !identifier || identifier === subscription.status?.currentCSV : conditions?.length,
  );
  const failed = trueCondition(lookup?.conditions, 'BundleLookupFailed');
  const condition = failed ?? trueCondition(lookup?.conditions, 'BundleLookupPending');
  const failure = failuresOf(facts, 'bundle-unpack-failed').find((each) => each.plan === plan);
  if (!condition && !failure) return undefined;
  const namespace =
    lookup?.catalogSourceRef?.namespace ?? (subscription ? subscribedCatalog(subscription) : facts).namespace;
  return {
    subscription,
    plan,
    evidence: evidenceOn(plan, condition?.type ?? 'Failed', condition?.message ?? failure?.message),
    hasFailed:
      Boolean(failed ?? failure) ||
      PULL_FAILURE.test(condition?.message ?? '') ||
      facts.clock.isOlderThan(PATIENCE_MINUTES, condition?.lastTransitionTime),
    bundles: [{ image: lookup?.path, namespace }],
  };
}

function bundleImageOf({ spec }: Job): string {
  return spec?.template?.spec?.initContainers?.find(({ name }) => name === 'pull')?.image ?? '';
}

async function follow(facts: OlmNamespaceFacts, unpacking: Unpacking): Promise<FollowedUnpacking> {
  const packageName = unpacking.subscription?.spec?.name;
  const lists = await Promise.all(
    unpacking.bundles.map(async ({ image, namespace }) =>
      (await facts.read(RESOURCES.jobs, { namespace })).items.filter((job) =>
        image ? bundleImageOf(job) === image : packageName && isImageOf(packageName, bundleImageOf(job)),
      ),
    ),
  );
  const jobs = lists.flat().filter(({ status }) => !status?.succeeded);
  const troubles = await Promise.all(jobs.map((job) => troubleOfJob(facts, job)));
  return { ...unpacking, jobs, trouble: troubles.find(Boolean) };
}

/** By its name alone, which must not take the bundle of redis-operator for one of redis. */
function isImageOf(packageName: string, image: string): boolean {
  return [':', '@', '/', '-bundle'].some((end) => image.includes(`/${packageName}${end}`));
}

function faultOf(
  facts: OlmNamespaceFacts,
  { subscription, evidence, bundles, plan, jobs, trouble }: FollowedUnpacking,
): DoctorFault {
  const namespace = jobs[0]?.metadata.namespace ?? bundles[0]!.namespace;
  const image = jobs[0] ? bundleImageOf(jobs[0]) : bundles[0]!.image;
  const failedPlan = plan?.status?.phase === 'Failed' ? plan : undefined;
  const steps = [
    ...jobs.map((job) =>
      deleteStep(RESOURCES.jobs, job, `Delete the Job in ${namespace} that unpacks ${bundleImageOf(job)}.`),
    ),
    ...(failedPlan && !reasonToKeep(facts, failedPlan) ? [deletePlanStep(failedPlan)] : []),
  ];
  const consequences = ['OLM unpacks the bundle again, and fails again unless the cause is gone.'];
  const cure = /failed to turn bundle into steps|failed to load bundle/.test(evidence.raw ?? '')
    ? 'OLM cannot read what the bundle holds, so its author must publish it again.'
    : PULL_FAILURE.test(evidence.raw ?? '')
      ? 'Check the image name, the mirror and the pull secret.'
      : "No Pod or Event is left to say why. Usually the image cannot be pulled, or a quota or Pod Security refuses the Job's Pod.";
  return {
    subject: idOf(failedPlan ?? subscription ?? plan!),
    operators: subscription && [subscription],
    summary: `OLM cannot unpack ${image && !image.includes('@') ? `bundle ${image}` : 'the bundle'}${subscription ? ` for ${subscription.spec?.name ?? subscription.metadata.name}` : ''}${trouble ? `: the Pod that would unpack it ${trouble.words}` : ''}.`,
    evidence: [
      ...(trouble ? [trouble.evidence] : []),
      evidence,
      ...jobs.map((job) =>
        evidenceOn(job, `It unpacks ${bundleImageOf(job)}`, trueCondition(job.status?.conditions, 'Failed')?.message),
      ),
    ],
    advice: `${trouble?.advice ?? cure} Then delete the Job, which is in namespace ${namespace}, and OLM tries again.`,
    repairs:
      steps.length > 0
        ? [
            {
              id: 'retry',
              kind: 'retry-unpack',
              unblocks: [facts.namespace],
              change: { title: 'Retry the unpacking', steps, consequences },
            },
          ]
        : [],
  };
}
