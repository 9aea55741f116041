import { isDeepStrictEqual } from 'node:util';
import { isFailure } from '@/lib/base/errors';
import type { Deployment } from '@/lib/base/kube/builtin';
import { trueCondition } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion as Csv, RequirementStatus } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isCopy } from '@/lib/state/csv';
import { targetsOf } from '@/lib/state/install-modes';
import type { Controller } from './controller';
import { checkRequirements, upgradeBlocker } from './csv-requirements';
import { MEMBERSHIP_REASONS, membershipFailure } from './operator-groups';
import { componentLabelsOf, manifest, ownerReferencesTo, ownerLabels } from './ownership';
import type { World } from './world';

type Transition = [phase: string, reason: string, message: string, requirements?: RequirementStatus[]];

const KEPT_HISTORY = 20;
const UNCHECKED: Transition = ['Pending', 'RequirementsUnknown', 'requirements not yet checked'];

/** Mirrors `transitionCSVState` in OLM, except that a CSV which would fail again rests in Failed, and does not cycle. */
export const csvPhases: Controller<Csv> = {
  type: RESOURCES.csvs,
  async reconcile(world, listed) {
    if (isCopy(listed)) return;
    const csv = await joinGroup(world, listed);
    const transition = await nextTransition(world, csv);
    if (!transition) return;
    const [phase, reason, message, requirementStatus] = transition;
    if (phase === csv.status?.phase && reason === csv.status.reason) {
      await world.setStatus(RESOURCES.csvs, csv, { message, requirementStatus });
      return;
    }
    const time = world.timestamp();
    const change = { phase, reason, message, lastTransitionTime: time, lastUpdateTime: time };
    const conditions = [...(csv.status?.conditions ?? []), change].slice(-KEPT_HISTORY);
    await world.setStatus(RESOURCES.csvs, csv, { ...change, conditions, requirementStatus });
    await world.recordEvent(
      csv,
      'operator-lifecycle-manager',
      reason,
      message,
      phase === 'Failed' ? 'Warning' : 'Normal',
    );
  },
};

async function joinGroup(world: World, csv: Csv): Promise<Csv> {
  const { namespace } = csv.metadata;
  const [group, ...others] = world.in(RESOURCES.operatorGroups, namespace);
  if (!group || others.length > 0) return csv;
  const annotations = {
    'olm.operatorGroup': group.metadata.name,
    'olm.operatorNamespace': namespace,
    'olm.targetNamespaces': targetsOf(group)?.join(','),
  };
  return world.patch(RESOURCES.csvs, csv, { metadata: { annotations } });
}

async function nextTransition(world: World, csv: Csv): Promise<Transition | undefined> {
  const { phase, reason = '' } = csv.status ?? {};
  if (phase === 'Deleting') return void (await world.remove(RESOURCES.csvs, csv));
  if (phase === 'Replacing') {
    if (!successorsOf(world, csv).some(({ status }) => status?.phase === 'Succeeded')) return undefined;
    return [
      'Deleting',
      'Replaced',
      'has been replaced by a newer ClusterServiceVersion that has successfully installed.',
    ];
  }
  const outcast = membershipFailure(world, csv);
  if (outcast) return ['Failed', ...outcast];
  if (!phase || MEMBERSHIP_REASONS.includes(reason)) return UNCHECKED;

  if (phase === 'Pending') return leavePending(world, csv);
  if (phase === 'InstallReady') return install(world, csv);
  const trouble = deploymentTrouble(world, csv);
  if (phase === 'Installing') {
    if (trouble?.timedOut) return ['Failed', 'InstallCheckFailed', `install failed: ${trouble.message}`];
    if (trouble?.missing) return ['Pending', 'NeedsReinstall', `installing: ${trouble.message}`];
    if (trouble) return ['Installing', 'InstallWaiting', `installing: ${trouble.message}`];
    return ['Succeeded', 'InstallSucceeded', 'install strategy completed with no errors'];
  }
  if (phase === 'Succeeded') {
    const [successor] = successorsOf(world, csv);
    if (successor) return ['Replacing', 'BeingReplaced', `being replaced by csv: ${successor.metadata.name}`];
    if (trouble) return ['Failed', 'ComponentUnhealthy', `installing: ${trouble.message}`];
    const { met, rows } = await checkRequirements(world, csv);
    return met ? undefined : ['Failed', 'RequirementsNotMet', 'requirements no longer met', rows];
  }
  if (reason === 'InstallComponentFailed' ? hasSelectorClash(world, csv) : trouble?.timedOut) return undefined;
  return ['Pending', 'NeedsReinstall', `installing: ${trouble?.message ?? 'components changed'}`];
}

async function leavePending(world: World, csv: Csv): Promise<Transition | undefined> {
  const predecessor = world.find(RESOURCES.csvs, csv.metadata.namespace, csv.spec?.replaces);
  const blocker = predecessor && upgradeBlocker(world, predecessor);
  if (blocker) return ['Pending', 'OperatorConditionNotUpgradeable', `operator is not upgradeable: ${blocker}`];
  const { met, rows } = await checkRequirements(world, csv);
  if (!met) return ['Pending', 'RequirementsNotMet', "one or more requirements couldn't be found", rows];
  if (predecessor && predecessor.status?.phase !== 'Replacing') return undefined;
  return ['InstallReady', 'AllRequirementsMet', 'all requirements found, attempting install', rows];
}

async function install(world: World, csv: Csv): Promise<Transition> {
  try {
    for (const deployment of deploymentsOf(csv)) await world.ensure(RESOURCES.deployments, deployment);
  } catch (error) {
    if (!isFailure(error, 'invalid')) throw error;
    return ['Failed', 'InstallComponentFailed', `install strategy failed: ${error.message}`];
  }
  return ['Installing', 'InstallSucceeded', 'waiting for install components to report healthy'];
}

function successorsOf(world: World, csv: Csv): Csv[] {
  const neighbours = world.in(RESOURCES.csvs, csv.metadata.namespace).filter((other) => !isCopy(other));
  const line = new Set([csv]);
  for (const { metadata } of line) {
    for (const other of neighbours) if (other.spec?.replaces === metadata.name) line.add(other);
  }
  return [...line].slice(1);
}

function deploymentsOf(csv: Csv): Deployment[] {
  const { name: csvName, namespace, annotations = {} } = csv.metadata;
  const membership = Object.fromEntries(Object.entries(annotations).filter(([key]) => key.startsWith('olm.')));
  return (csv.spec?.install?.spec?.deployments ?? []).map(({ name, label, spec }) => {
    const { metadata, spec: podSpec } = spec?.template ?? {};
    const containers = podSpec?.containers?.map((container) => ({
      ...container,
      env: [...(container.env ?? []), { name: 'OPERATOR_CONDITION_NAME', value: csvName }],
    }));
    const template = {
      metadata: { ...metadata, annotations: { ...metadata?.annotations, ...membership } },
      spec: { ...podSpec, containers },
    };
    const labels = { ...label, ...ownerLabels(csv), ...componentLabelsOf(csv) };
    const ownership = { name, namespace, labels, ownerReferences: ownerReferencesTo(csv) };
    return manifest(RESOURCES.deployments, ownership, { spec: { ...spec, template } });
  });
}

function hasSelectorClash(world: World, { metadata, spec }: Csv): boolean {
  return (spec?.install?.spec?.deployments ?? []).some((wanted) => {
    const existing = world.find(RESOURCES.deployments, metadata.namespace, wanted.name);
    return existing && !isDeepStrictEqual(existing.spec?.selector, wanted.spec?.selector);
  });
}

function deploymentTrouble(
  world: World,
  csv: Csv,
): { message: string; missing?: boolean; timedOut?: boolean } | undefined {
  for (const { name } of csv.spec?.install?.spec?.deployments ?? []) {
    const deployment = world.find(RESOURCES.deployments, csv.metadata.namespace, name);
    if (!deployment) return { missing: true, message: `missing deployment with name=${name}` };
    const targets = [csv, deployment.spec?.template].map((of) => of?.metadata?.annotations?.['olm.targetNamespaces']);
    if (targets[0] !== targets[1]) return { missing: true, message: `unexpected annotation on deployment ${name}` };
    const { conditions } = deployment.status ?? {};
    if (conditions?.some(({ reason }) => reason === 'ProgressDeadlineExceeded')) {
      const message = `deployment ${name} not ready before timeout: deployment "${name}" exceeded its progress deadline`;
      return { timedOut: true, message };
    }
    if (!trueCondition(conditions, 'Available')) {
      const why = `deployment "${name}" not available: Deployment does not have minimum availability.`;
      return { message: `waiting for deployment ${name} to become ready: ${why}` };
    }
  }
  return undefined;
}
