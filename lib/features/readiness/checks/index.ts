// `npm run generate` writes this file.
import maxOpenshiftVersion from './max-openshift-version';
import minKubeVersion from './min-kube-version';
import nextCatalog from './next-catalog';
import removedApi from './removed-api';

// prettier-ignore
const checks = [
  maxOpenshiftVersion,
  minKubeVersion,
  nextCatalog,
  removedApi,
].flat();

export { checks };
