import { unsettledCsvs } from '../csv-status';
import type { NamespaceExam, Rule } from '../exam';
import { planFailures } from '../plan-failure';
import { isUnresolved } from '../resolution';
import { apiConflict } from './api-conflict';
import { apiNoLongerServed } from './api-no-longer-served';
import { brokenCatalogEntry } from './broken-catalog-entry';
import { bundleUnpackFailed } from './bundle-unpack-failed';
import { conversionWebhookDown } from './conversion-webhook-down';
import { crdOwnerConflict } from './crd-owner-conflict';
import { crdSchemaConflict } from './crd-schema-conflict';
import { crdStoredVersion } from './crd-stored-version';
import { csvDeleted } from './csv-deleted';
import { deadEnd } from './dead-end';
import { dependencyConflict } from './dependency-conflict';
import { deprecated } from './deprecated';
import { duplicateSubscription } from './duplicate-subscription';
import { generatingPlanDeleted } from './generating-plan-deleted';
import { heldBack } from './held-back';
import { heldByManualSibling } from './held-by-manual-sibling';
import { ignoredPlan } from './ignored-plan';
import { immutableSelector } from './immutable-selector';
import { installForbidden } from './install-forbidden';
import { invalidSubscriptionConfig } from './invalid-subscription-config';
import { invalidWebhook } from './invalid-webhook';
import { missingApi } from './missing-api';
import { missingDependency } from './missing-dependency';
import { multipleOperatorGroups } from './multiple-operator-groups';
import { noOperatorGroup } from './no-operator-group';
import { noTargetNamespaces } from './no-target-namespaces';
import { notUpgradeable } from './not-upgradeable';
import { operatorNotReady } from './operator-not-ready';
import { orphanedCsv } from './orphaned-csv';
import { planTooLarge } from './plan-too-large';
import { requirementsNotMet } from './requirements-not-met';
import { stalePlan } from './stale-plan';
import { staticOperatorGroup } from './static-operator-group';
import { stepRejected } from './step-rejected';
import { stuckCsv } from './stuck-finalizer';
import { supersededPlan } from './superseded-plan';
import { unknownCatalog } from './unknown-catalog';
import { unknownChannel } from './unknown-channel';
import { unknownPackage } from './unknown-package';
import { unknownStartingCsv } from './unknown-starting-csv';
import { unsupportedInstallMode } from './unsupported-install-mode';
import { unsupportedKind } from './unsupported-kind';

interface RuleSet {
  /** Most namespaces are healthy, and skip the rules that need a sign of trouble. */
  appliesTo(exam: NamespaceExam): boolean;
  rules: Rule[];
}

/** To add a cause, name it in causes.ts, write its rule, and list that here. */
export const NAMESPACE_RULES: RuleSet[] = [
  {
    appliesTo: () => true,
    rules: [noOperatorGroup, multipleOperatorGroups, noTargetNamespaces, unknownCatalog],
  },
  { appliesTo: ({ subscriptions }) => subscriptions.length > 1, rules: [duplicateSubscription] },
  { appliesTo: () => true, rules: [orphanedCsv] },
  {
    appliesTo: (exam) => planFailures(exam).length > 0,
    rules: [
      conversionWebhookDown,
      crdStoredVersion,
      crdSchemaConflict,
      missingApi,
      unsupportedKind,
      stepRejected,
      installForbidden,
    ],
  },
  {
    appliesTo: (exam) => unsettledCsvs(exam).length > 0,
    rules: [
      staticOperatorGroup,
      unsupportedInstallMode,
      apiConflict,
      crdOwnerConflict,
      apiNoLongerServed,
      invalidWebhook,
      invalidSubscriptionConfig,
      immutableSelector,
      notUpgradeable,
      requirementsNotMet,
      operatorNotReady,
    ],
  },
  {
    appliesTo: isUnresolved,
    rules: [unknownPackage, unknownChannel, unknownStartingCsv, brokenCatalogEntry, dependencyConflict],
  },
  {
    appliesTo: ({ plans }) => plans.some(({ status }) => status?.phase !== 'Complete'),
    rules: [supersededPlan, stalePlan, ignoredPlan],
  },
  {
    appliesTo: () => true,
    rules: [
      planTooLarge,
      missingDependency,
      csvDeleted,
      generatingPlanDeleted,
      bundleUnpackFailed,
      stuckCsv,
      heldBack,
      deadEnd,
      heldByManualSibling,
      deprecated,
    ],
  },
];
