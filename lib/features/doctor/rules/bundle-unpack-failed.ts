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
import { PATIENCE_MINUTES } from '../clock';
import type { NamespaceExam, Rule } from '../exam';
import type { Observation } from '../finding';
import { failuresOf, TOO_LARGE } from '../plan-failure';
import type { PodTrouble } from '../pod-trouble';
import { awaitsPlan, nextBundle } from '../progress';
import { deletePlanStep, reasonToKeep } from '../repairs/plan';
import { troubleOfJob } from '../workloads';

const PULL_FAILURE = /ErrImage|ImagePull|InvalidImageName|(pull|pulling)( and unpack)? image/i;

/** A sign that a Subscription's bundles are being unpacked, or could not be. */
interface Sign {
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

type Suspect = Sign & { jobs: Job[]; trouble?: PodTrouble };

export const bundleUnpackFailed: Rule = (exam) => {
  const signs = isKnown(exam.state.subscriptions, exam.namespace)
    ? exam.subscriptions.flatMap((each) => signOnPlan(exam, planOf(exam, each), each) ?? signOn(exam, each) ?? [])
    : [signOnPlan(exam, exam.plans[0]) ?? []].flat();
  return signs.length === 0 ? [] : judge(exam, signs);
};

async function judge(exam: NamespaceExam, signs: Sign[]): Promise<Observation[]> {
  const followed = await Promise.all(signs.map((sign) => follow(exam, sign)));
  const suspects = followed.filter(
    ({ hasFailed, trouble, jobs }) => hasFailed || trouble || jobs.some((job) => hasFailedOrHangs(exam, job)),
  );
  // The condition is on every Subscription here; the failed Job or the quoted image tells whose bundle it is.
  const proven = suspects.filter(
    ({ jobs, bundles, evidence }) =>
      jobs.length > 0 || bundles.some(({ image }) => image && evidence.raw?.includes(image)),
  );
  const likeliest = suspects.find(({ subscription }) => !subscription?.status?.installedCSV) ?? suspects[0];
  return (proven.length > 0 ? proven : likeliest ? [likeliest] : []).map((culprit) => observe(exam, culprit));
}

/** The Events that say why expire, so a Job that outlasts OLM's own timeout counts without them. */
function hasFailedOrHangs({ clock }: NamespaceExam, { metadata, status }: Job): boolean {
  return (
    Boolean(trueCondition(status?.conditions, 'Failed')) ||
    clock.isOlderThan(PATIENCE_MINUTES, metadata.creationTimestamp)
  );
}

function signOn(exam: NamespaceExam, subscription: Subscription): Sign | undefined {
  const conditions = subscription.status?.conditions;
  const failed = trueCondition(conditions, 'BundleUnpackFailed');
  const condition = failed ?? trueCondition(conditions, 'BundleUnpacking');
  if (!condition || TOO_LARGE.test(condition.message ?? '') || awaitsPlan(exam, subscription) === false)
    return undefined;
  const next = nextBundle(exam, subscription);
  const bundles = (next ? [next, ...dependenciesOf(exam.model.forecast.steps[0]!, next)] : []).map((planned) => {
    const id = catalogIdOfKey(planned.catalog);
    const contents = contentsOf(exam.state, id);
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

function planOf({ plans }: NamespaceExam, { status }: Subscription): InstallPlan | undefined {
  return plans.find(({ metadata }) => metadata.name === status?.installPlanRef?.name);
}

function signOnPlan(exam: NamespaceExam, plan: InstallPlan | undefined, subscription?: Subscription): Sign | undefined {
  if (!plan || plan.status?.phase === 'Complete') return undefined;
  const lookup = plan.status?.bundleLookups?.find(({ identifier, conditions }) =>
    subscription ? !identifier || identifier === subscription.status?.currentCSV : conditions?.length,
  );
  const failed = trueCondition(lookup?.conditions, 'BundleLookupFailed');
  const condition = failed ?? trueCondition(lookup?.conditions, 'BundleLookupPending');
  const failure = failuresOf(exam, 'bundle-unpack-failed').find((each) => each.plan === plan);
  if (!condition && !failure) return undefined;
  const namespace =
    lookup?.catalogSourceRef?.namespace ?? (subscription ? subscribedCatalog(subscription) : exam).namespace;
  return {
    subscription,
    plan,
    evidence: evidenceOn(plan, condition?.type ?? 'Failed', condition?.message ?? failure?.message),
    hasFailed:
      Boolean(failed ?? failure) ||
      PULL_FAILURE.test(condition?.message ?? '') ||
      exam.clock.isOlderThan(PATIENCE_MINUTES, condition?.lastTransitionTime),
    bundles: [{ image: lookup?.path, namespace }],
  };
}

function bundleImageOf({ spec }: Job): string {
  return spec?.template?.spec?.initContainers?.find(({ name }) => name === 'pull')?.image ?? '';
}

async function follow(exam: NamespaceExam, sign: Sign): Promise<Suspect> {
  const packageName = sign.subscription?.spec?.name;
  const lists = await Promise.all(
    sign.bundles.map(async ({ image, namespace }) =>
      (await exam.read(RESOURCES.jobs, { namespace })).items.filter((job) =>
        image ? bundleImageOf(job) === image : packageName && isImageOf(packageName, bundleImageOf(job)),
      ),
    ),
  );
  const jobs = lists.flat().filter(({ status }) => !status?.succeeded);
  const troubles = await Promise.all(jobs.map((job) => troubleOfJob(exam, job)));
  return { ...sign, jobs, trouble: troubles.find(Boolean) };
}

/** By its name alone, which must not take the bundle of redis-operator for one of redis. */
function isImageOf(packageName: string, image: string): boolean {
  return [':', '@', '/', '-bundle'].some((end) => image.includes(`/${packageName}${end}`));
}

function observe(exam: NamespaceExam, { subscription, evidence, bundles, plan, jobs, trouble }: Suspect): Observation {
  const namespace = jobs[0]?.metadata.namespace ?? bundles[0]!.namespace;
  const image = jobs[0] ? bundleImageOf(jobs[0]) : bundles[0]!.image;
  const failedPlan = plan?.status?.phase === 'Failed' ? plan : undefined;
  const steps = [
    ...jobs.map((job) =>
      deleteStep(RESOURCES.jobs, job, `Delete the Job in ${namespace} that unpacks ${bundleImageOf(job)}.`),
    ),
    ...(failedPlan && !reasonToKeep(exam, failedPlan) ? [deletePlanStep(failedPlan)] : []),
  ];
  const consequences = ['OLM unpacks the bundle again, and fails again unless the cause is gone.'];
  const cure = PULL_FAILURE.test(evidence.raw ?? '')
    ? 'Check the image name, the mirror and the pull secret.'
    : "No Pod or Event is left to say why. Usually the image cannot be pulled, or a quota or Pod Security refuses the Job's Pod.";
  return {
    cause: 'bundle-unpack-failed',
    object: idOf(failedPlan ?? subscription ?? plan!),
    subjects: subscription && [subscription],
    summary: `OLM cannot unpack ${image ? `bundle ${image}` : 'the bundle'}${subscription ? ` for ${subscription.spec?.name ?? subscription.metadata.name}` : ''}${trouble ? `: the Pod that would unpack it ${trouble.words}` : ''}.`,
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
              unblocks: [exam.namespace],
              change: { title: 'Retry the unpacking', steps, consequences },
            },
          ]
        : [],
  };
}
