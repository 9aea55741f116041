// `npm run generate` writes this file.
import fromPreflight from './from-preflight';
import invalidDeployment from './invalid-deployment';
import olmV1 from './olm-v1';
import ownedCrdMissing from './owned-crd-missing';
import permissionsGained from './permissions-gained';
import v1beta1Crd from './v1beta1-crd';

// prettier-ignore
const checks = [
  fromPreflight,
  invalidDeployment,
  olmV1,
  ownedCrdMissing,
  permissionsGained,
  v1beta1Crd,
].flat();

export { checks };
