import { dataLossIn, type DataLoss } from '../data-loss';
import type { Evidence } from '../evidence';
import type { PlannedBundle, Rollout } from '../rollout';
import { apiConflict } from './api-conflict';
import { missingApi } from './apis';
import { CAUSES, type Cause, type ExtensionCause } from './causes';
import { conversionWebhookDown, crdSchemaConflict, crdStoredVersion } from './crd-updates';
import { dataLoss } from './data-loss';
import { immutableSelector } from './immutable-selector';
import { unsupportedInstallMode } from './install-mode';
import { invalidWebhook } from './invalid-webhook';
import { notUpgradeable } from './not-upgradeable';
import { podRejected } from './pod-rejected';
import type { Outcome, Rule } from './prediction';
import { requirementsNotMet } from './requirements';
import { stepRejected } from './step-rejected';
import { unsupportedKind } from './unsupported-kind';

export interface Check<Of extends Cause | ExtensionCause = Cause> {
  cause: Of;
  outcome: Outcome;
  brief?: string;
  messages: string[];
  dataLoss?: DataLoss;
  /** A check of OLM's own that has been turned off. */
  isOff?: boolean;
}

const RULES: Record<Cause, Rule> = {
  'crd-stored-version': crdStoredVersion,
  'crd-schema-conflict': crdSchemaConflict,
  'immutable-selector': immutableSelector,
  'unsupported-install-mode': unsupportedInstallMode,
  'missing-api': missingApi,
  'requirements-not-met': requirementsNotMet,
  'not-upgradeable': notUpgradeable,
  'unsupported-kind': unsupportedKind,
  'step-rejected': stepRejected,
  'invalid-webhook': invalidWebhook,
  'pod-rejected': podRejected,
  'conversion-webhook-down': conversionWebhookDown,
  'api-conflict': apiConflict,
  'data-loss': dataLoss,
};

const WORST_FIRST: Outcome[] = ['fails', 'not-checked', 'passes'];

/** A check passes only if every part of it ran and passed. */
export function predict(
  bundle: PlannedBundle,
  evidence: Evidence,
  rollout: Rollout,
  causes: readonly Cause[],
): Check[] {
  return causes.map((cause) => {
    const observations = RULES[cause](bundle, evidence, rollout, causes);
    const outcome = WORST_FIRST.find((each) => observations.some((seen) => seen.outcome === each)) ?? 'passes';
    const decisive = observations.filter((seen) => seen.outcome === outcome);
    const messages = [...new Set(decisive.map(({ message }) => message))];
    return {
      cause,
      outcome,
      brief: decisive[0]?.brief,
      messages: messages.length > 0 ? messages : ['Nothing in the bundle bears on it.'],
      dataLoss: dataLossIn(decisive),
    };
  });
}

/** Lost data fails a review too, but OLM itself succeeds. */
export function stopsOlm({ cause, outcome }: Check<Cause | ExtensionCause>): boolean {
  return outcome === 'fails' && cause !== 'data-loss';
}

/** For `fails`, the causes on which OLM fails. */
export function causesWith(outcome: Outcome, checks: Check[]): Cause[] {
  const chosen = checks.filter((check) => (outcome === 'fails' ? stopsOlm(check) : check.outcome === outcome));
  return CAUSES.filter((cause) => chosen.some((check) => check.cause === cause));
}

/** The sentences of the checks on which OLM fails. */
export function describeFailures(checks: Check<Cause | ExtensionCause>[]): string[] {
  return [...new Set(checks.filter(stopsOlm).flatMap(({ messages }) => messages))];
}
