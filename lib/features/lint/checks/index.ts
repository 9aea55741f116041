// `npm run generate` writes this file.
import clusterVersions from './cluster-versions';
import deadEnd from './dead-end';
import downgrades from './downgrades';
import entries from './entries';
import installModes from './install-modes';
import invalidImage from './invalid-image';
import missingDependency from './missing-dependency';
import packageFields from './package-fields';
import replacesChain from './replaces-chain';
import unusedBundle from './unused-bundle';
import versions from './versions';

// prettier-ignore
const checks = [
  clusterVersions,
  deadEnd,
  downgrades,
  entries,
  installModes,
  invalidImage,
  missingDependency,
  packageFields,
  replacesChain,
  unusedBundle,
  versions,
].flat();

export { checks };
