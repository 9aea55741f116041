import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { isSecret } from '@/lib/base/kube/sanitize';
import { derivedObjects } from '@/lib/preflight/derived-objects';
import type { PlannedBundle, ResolvedStep } from '@/lib/preflight/rollout';
import { detailOf, type StepDetail } from '@/lib/preflight/step-diff';
import { readCrd } from '@/server/preflight/crds';
import { readPlanRollout } from '@/server/preflight/preflight';
import { readObject } from '@/server/preflight/reads';
import { findType } from '@/server/preflight/served-apis';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

/** One step's manifest, and how it differs from what is installed. */
export async function readStepDetail(
  session: Session,
  namespace: string,
  name: string,
  index: number,
): Promise<StepDetail> {
  const state = await session.state();
  const plan = requireObject(state, 'installPlans', namespace, name);
  const { steps, bundles } = await readPlanRollout(session, state, plan);
  const step = steps[index];
  if (!step) throw new Failure('not-found', `Plan ${name} has no step ${index}.`);
  if (!step.manifest.known) throw new Failure('invalid', step.manifest.reason);
  const bundle = bundles.find(({ move }) => move.csv === step.csv);
  return detailOf(step.manifest.value, await readInstalled(session, namespace, step, bundle));
}

async function readInstalled(
  session: Session,
  namespace: string,
  step: ResolvedStep,
  bundle: PlannedBundle | undefined,
): Promise<Fact<KubeObject | undefined>> {
  if (isSecret(step)) return unknown('A Secret’s values are never shown, so it is not compared.');
  if (step.kind === 'CustomResourceDefinition') return readCrd(session, step.name);
  if (bundle && step.kind === 'ClusterServiceVersion') return bundle.current;
  if (bundle && step.origin === 'csv') {
    // Their names hold the version, so each is compared with its counterpart in the installed CSV.
    const { current, steps } = bundle;
    if (!current.known || !current.value) return current;
    const derived = steps.filter(({ origin, kind }) => origin === 'csv' || kind === 'ServiceAccount');
    return known(derivedObjects(current.value, namespace, derived).get(step));
  }
  const type = await findType(session, step);
  if (!type.known) return type;
  return readObject(session, {
    type: type.value,
    namespace: type.value.namespaced ? namespace : undefined,
    name: step.name,
  });
}
