import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { releaseOf, runningVersionOf, type Release } from '@/lib/base/versions/releases';
import type { V1Platform } from '@/lib/preflight/v1/platform';
import type { Session } from '@/server/session/session';
import { KEEP, readObject, remembered } from '../reads';
import { isServed } from '../served-apis';

/** OLM v1 ships these kinds only with the Boxcutter runtime. The second is the first one's older name. */
const OBJECT_SETS = ['ClusterObjectSet', 'ClusterExtensionRevision'];

export async function readPlatform(session: Session): Promise<V1Platform> {
  const [openShift, ...served] = await Promise.all([
    remembered(session, 'OpenShift release', KEEP.briefly, () => readRelease(session)),
    ...OBJECT_SETS.map((kind) => isServed(session, { ...CLUSTER_EXTENSIONS, kind })),
  ]);
  const kind = OBJECT_SETS.find((_, at) => served[at]!.known && served[at]!.value);
  return { openShift, objectSets: kind && `${kind.toLowerCase()}s` };
}

async function readRelease(session: Session): Promise<Fact<Release | undefined>> {
  const version = await readObject(session, { type: RESOURCES.clusterVersions, name: 'version' });
  if (version.known) {
    const release = releaseOf(runningVersionOf(version.value));
    return version.value && !release ? unknown('ClusterVersion/version names none.') : known(release);
  }
  // The API server refuses before it looks, and a snapshot may lack the kind on any cluster.
  const served = await isServed(session, RESOURCES.clusterVersions);
  const isOpenShift = served.known ? served.value : (await session.state()).globalNamespace === 'openshift-marketplace';
  return isOpenShift ? version : known(undefined);
}
