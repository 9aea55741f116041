// `npm run generate` writes this file.
import afterwards from './afterwards';
import dataLoss from './data-loss';
import hasDependents from './has-dependents';
import installerNameTaken from './installer-name-taken';
import missingApi from './missing-api';
import noDestination from './no-destination';
import ownershipConflict from './ownership-conflict';
import runsTwice from './runs-twice';
import subscriptionConfig from './subscription-config';
import unfinishedMove from './unfinished-move';
import unfinishedUpgrade from './unfinished-upgrade';
import unsupportedBundle from './unsupported-bundle';

// prettier-ignore
const checks = [
  afterwards,
  dataLoss,
  hasDependents,
  installerNameTaken,
  missingApi,
  noDestination,
  ownershipConflict,
  runsTwice,
  subscriptionConfig,
  unfinishedMove,
  unfinishedUpgrade,
  unsupportedBundle,
].flat();

export { checks };
