// `npm run generate` writes this file.
import ambiguousCatalog from './ambiguous-catalog';
import apiConflict from './api-conflict';
import apiNoLongerServed from './api-no-longer-served';
import apiOutage from './api-outage';
import apiServiceFailed from './api-service-failed';
import awaitingRetry from './awaiting-retry';
import brokenCatalogEntry from './broken-catalog-entry';
import bundleUnpackFailed from './bundle-unpack-failed';
import catalogNeverPolled from './catalog-never-polled';
import catalogUnreachable from './catalog-unreachable';
import catalogUpdateStuck from './catalog-update-stuck';
import componentExists from './component-exists';
import conversionWebhookDown from './conversion-webhook-down';
import coverage from './coverage';
import crdOwnerConflict from './crd-owner-conflict';
import crdSafetyOff from './crd-safety-off';
import crdSchemaConflict from './crd-schema-conflict';
import crdStoredVersion from './crd-stored-version';
import crdUpgradeUnsafe from './crd-upgrade-unsafe';
import csvDeleted from './csv-deleted';
import deadEnd from './dead-end';
import dependencyConflict from './dependency-conflict';
import deprecated from './deprecated';
import duplicateSubscription from './duplicate-subscription';
import generatingPlanDeleted from './generating-plan-deleted';
import heldBack from './held-back';
import heldByManualSibling from './held-by-manual-sibling';
import ignoredPlan from './ignored-plan';
import immutableSelector from './immutable-selector';
import installForbidden from './install-forbidden';
import installerMissing from './installer-missing';
import invalidBundle from './invalid-bundle';
import invalidDeployment from './invalid-deployment';
import invalidExtensionConfig from './invalid-extension-config';
import invalidMinKubeVersion from './invalid-min-kube-version';
import invalidPollInterval from './invalid-poll-interval';
import invalidSubscriptionConfig from './invalid-subscription-config';
import invalidUnpackSetting from './invalid-unpack-setting';
import invalidWebhook from './invalid-webhook';
import leftoverCondition from './leftover-condition';
import missingApi from './missing-api';
import missingDependency from './missing-dependency';
import missingNamespace from './missing-namespace';
import missingPullSecret from './missing-pull-secret';
import multipleOperatorGroups from './multiple-operator-groups';
import noOperatorGroup from './no-operator-group';
import noProgress from './no-progress';
import noTargetNamespaces from './no-target-namespaces';
import noUpgradeEdge from './no-upgrade-edge';
import notUpgradeable from './not-upgradeable';
import obsoleteObject from './obsolete-object';
import olmIncomplete from './olm-incomplete';
import operatorNotReady from './operator-not-ready';
import orphanedCsv from './orphaned-csv';
import ownershipConflict from './ownership-conflict';
import packageServerDown from './package-server-down';
import planTooLarge from './plan-too-large';
import releaseStuck from './release-stuck';
import requirementsNotMet from './requirements-not-met';
import stalePlan from './stale-plan';
import staticOperatorGroup from './static-operator-group';
import stepRejected from './step-rejected';
import stuckFinalizer from './stuck-finalizer';
import stuckUpgrade from './stuck-upgrade';
import supersededPlan from './superseded-plan';
import unfinishedMove from './unfinished-move';
import unfinishedReinstall from './unfinished-reinstall';
import unknown from './unknown';
import unknownCatalog from './unknown-catalog';
import unknownChannel from './unknown-channel';
import unknownPackage from './unknown-package';
import unknownStartingCsv from './unknown-starting-csv';
import unknownVersion from './unknown-version';
import unpackedBundleMissing from './unpacked-bundle-missing';
import unsupportedBundle from './unsupported-bundle';
import unsupportedInstallMode from './unsupported-install-mode';
import unsupportedKind from './unsupported-kind';

// prettier-ignore
const checks = [
  ambiguousCatalog,
  apiConflict,
  apiNoLongerServed,
  apiOutage,
  apiServiceFailed,
  awaitingRetry,
  brokenCatalogEntry,
  bundleUnpackFailed,
  catalogNeverPolled,
  catalogUnreachable,
  catalogUpdateStuck,
  componentExists,
  conversionWebhookDown,
  coverage,
  crdOwnerConflict,
  crdSafetyOff,
  crdSchemaConflict,
  crdStoredVersion,
  crdUpgradeUnsafe,
  csvDeleted,
  deadEnd,
  dependencyConflict,
  deprecated,
  duplicateSubscription,
  generatingPlanDeleted,
  heldBack,
  heldByManualSibling,
  ignoredPlan,
  immutableSelector,
  installForbidden,
  installerMissing,
  invalidBundle,
  invalidDeployment,
  invalidExtensionConfig,
  invalidMinKubeVersion,
  invalidPollInterval,
  invalidSubscriptionConfig,
  invalidUnpackSetting,
  invalidWebhook,
  leftoverCondition,
  missingApi,
  missingDependency,
  missingNamespace,
  missingPullSecret,
  multipleOperatorGroups,
  noOperatorGroup,
  noProgress,
  noTargetNamespaces,
  noUpgradeEdge,
  notUpgradeable,
  obsoleteObject,
  olmIncomplete,
  operatorNotReady,
  orphanedCsv,
  ownershipConflict,
  packageServerDown,
  planTooLarge,
  releaseStuck,
  requirementsNotMet,
  stalePlan,
  staticOperatorGroup,
  stepRejected,
  stuckFinalizer,
  stuckUpgrade,
  supersededPlan,
  unfinishedMove,
  unfinishedReinstall,
  unknown,
  unknownCatalog,
  unknownChannel,
  unknownPackage,
  unknownStartingCsv,
  unknownVersion,
  unpackedBundleMissing,
  unsupportedBundle,
  unsupportedInstallMode,
  unsupportedKind,
].flat();

export { checks };
