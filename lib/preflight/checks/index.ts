// `npm run generate` writes this file.
import affectsOthers from './affects-others';
import apiConflict from './api-conflict';
import conversionWebhookDown from './conversion-webhook-down';
import crdDeleted from './crd-deleted';
import crdSafety from './crd-safety';
import crdSchemaConflict from './crd-schema-conflict';
import crdStoredVersion from './crd-stored-version';
import dataLoss from './data-loss';
import extensionSpec from './extension-spec';
import held from './held';
import immutableSelector from './immutable-selector';
import installer from './installer';
import invalidWebhook from './invalid-webhook';
import manifests from './manifests';
import missingApi from './missing-api';
import notShown from './not-shown';
import notUpgradeable from './not-upgradeable';
import outdatedPlan from './outdated-plan';
import ownershipConflict from './ownership-conflict';
import permissions from './permissions';
import pins from './pins';
import podRejected from './pod-rejected';
import predecessorNotReady from './predecessor-not-ready';
import requirementsNotMet from './requirements-not-met';
import staleData from './stale-data';
import stepRejected from './step-rejected';
import unsupportedBundle from './unsupported-bundle';
import unsupportedInstallMode from './unsupported-install-mode';
import unsupportedKind from './unsupported-kind';
import window from './window';

// prettier-ignore
const checks = [
  affectsOthers,
  apiConflict,
  conversionWebhookDown,
  crdDeleted,
  crdSafety,
  crdSchemaConflict,
  crdStoredVersion,
  dataLoss,
  extensionSpec,
  held,
  immutableSelector,
  installer,
  invalidWebhook,
  manifests,
  missingApi,
  notShown,
  notUpgradeable,
  outdatedPlan,
  ownershipConflict,
  permissions,
  pins,
  podRejected,
  predecessorNotReady,
  requirementsNotMet,
  staleData,
  stepRejected,
  unsupportedBundle,
  unsupportedInstallMode,
  unsupportedKind,
  window,
].flat();

export { checks };
