// `npm run generate` writes this file.
import affectsOthers from './affects-others';
import apiConflict from './api-conflict';
import conversionWebhookDown from './conversion-webhook-down';
import crdDeleted from './crd-deleted';
import crdSafety from './crd-safety';
import crdSchemaConflict from './crd-schema-conflict';
import crdStoredVersion from './crd-stored-version';
import dataLoss from './data-loss';
import immutableSelector from './immutable-selector';
import installer from './installer';
import invalidWebhook from './invalid-webhook';
import manifests from './manifests';
import missingApi from './missing-api';
import notUpgradeable from './not-upgradeable';
import ownershipConflict from './ownership-conflict';
import permissions from './permissions';
import podRejected from './pod-rejected';
import requirementsNotMet from './requirements-not-met';
import stepRejected from './step-rejected';
import unsupportedBundle from './unsupported-bundle';
import unsupportedInstallMode from './unsupported-install-mode';
import unsupportedKind from './unsupported-kind';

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
  immutableSelector,
  installer,
  invalidWebhook,
  manifests,
  missingApi,
  notUpgradeable,
  ownershipConflict,
  permissions,
  podRejected,
  requirementsNotMet,
  stepRejected,
  unsupportedBundle,
  unsupportedInstallMode,
  unsupportedKind,
].flat();

export { checks };
