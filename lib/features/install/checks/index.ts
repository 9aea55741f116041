// `npm run generate` writes this file.
import apiConflict from './api-conflict';
import approval from './approval';
import catalogs from './catalogs';
import deprecated from './deprecated';
import duplicateSubscription from './duplicate-subscription';
import invalidChoice from './invalid-choice';
import neighbourCsvs from './neighbour-csvs';
import operatorGroup from './operator-group';
import ownershipConflict from './ownership-conflict';
import requirementsNotMet from './requirements-not-met';
import resolution from './resolution';
import unsupportedInstallMode from './unsupported-install-mode';

// prettier-ignore
const checks = [
  apiConflict,
  approval,
  catalogs,
  deprecated,
  duplicateSubscription,
  invalidChoice,
  neighbourCsvs,
  operatorGroup,
  ownershipConflict,
  requirementsNotMet,
  resolution,
  unsupportedInstallMode,
].flat();

export { checks };
