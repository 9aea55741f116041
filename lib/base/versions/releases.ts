import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';

/** A minor release of Kubernetes or OpenShift. It is two numbers, since 4.10 is after 4.9. */
export type Release = [major: number, minor: number];

/** What can be read of the cluster's own version. */
export interface ClusterVersions {
  /** As the API server reports it, such as `v1.34.1+k3s1`. */
  kubernetes?: string;
  openShift?: string;
}

export interface ClusterUpgrade {
  /** Such as "OpenShift 4.21". */
  title: string;
  kubernetes: Release;
  /** Absent where the cluster does not run OpenShift, so that no maximum applies. */
  openShift?: Release;
  /** The Kubernetes version that runs now, in full; absent where it cannot be read. */
  from?: string;
}

/** OpenShift 4.3 ran Kubernetes 1.16, and each release since has taken the next. */
const KUBERNETES_AHEAD = 13;
const FIRST_IN_STEP = 3;
/** OpenShift 5.0 is 4.23 under another name. */
const FIVE_ZERO = 23;

export const formatRelease = (release: Release): string => release.join('.');

/** Stands for a release whose patch is not known, so that it meets every minimum within that release. */
export const lastPatchOf = (release: Release): string => `${formatRelease(release)}.999`;

export function releaseOf(version: string | undefined): Release | undefined {
  const [, major, minor] =
    /^v?(\d{1,4})\.(\d{1,4})(?:\.\d+(?:[-+][\w.+-]+)?|\.[xz])?$/i.exec(version?.trim() ?? '') ?? [];
  return minor === undefined ? undefined : [Number(major), Number(minor)];
}

interface ClusterVersion extends KubeObject {
  status?: { desired?: { version?: string }; history?: { state?: string; version?: string }[] };
}

/** During an upgrade, that is still the older one. */
export function runningVersionOf(object: KubeObject | undefined): string | undefined {
  const { history, desired } = (object as ClusterVersion | undefined)?.status ?? {};
  return (history?.find(({ state }) => state === 'Completed') ?? desired)?.version;
}

export function compareReleases(a: Release, b: Release): number {
  return a[0] - b[0] || a[1] - b[1];
}

export function compareOpenShift(a: Release, b: Release): number {
  return compareReleases(asFour(a), asFour(b));
}

function asFour([major, minor]: Release): Release {
  return major === 5 ? [4, FIVE_ZERO + minor] : [major, minor];
}

function kubernetesOf(openShift: Release): Release {
  return [1, asFour(openShift)[1] + KUBERNETES_AHEAD];
}

function openShiftOf([, minor]: Release): Release {
  const four = minor - KUBERNETES_AHEAD;
  return four > FIVE_ZERO ? [5, four - FIVE_ZERO] : [4, four];
}

/** The release that follows the one that runs, as the choices of `clusterUpgrade`. */
export function nextRelease({ kubernetes, openShift }: ClusterVersions): { openshift?: string; kubernetes?: string } {
  const [major, minor] = releaseOf(openShift ?? kubernetes) ?? [];
  const next = minor === undefined ? undefined : `${major}.${minor + 1}`;
  return openShift ? { openshift: next } : { kubernetes: next };
}

export function clusterUpgrade(
  wanted: { openshift?: string; kubernetes?: string },
  now: ClusterVersions,
): ClusterUpgrade {
  if ((wanted.openshift === undefined) === (wanted.kubernetes === undefined))
    throw new Failure(
      'invalid',
      'Name one target: an OpenShift release such as 4.21, or a Kubernetes release such as 1.35.',
    );
  const running = releaseOf(now.openShift);
  const from = /\d+\.\d+\.\d+/.exec(now.kubernetes ?? '')?.[0] ?? (running && lastPatchOf(kubernetesOf(running)));
  const release = releaseOf(wanted.openshift ?? wanted.kubernetes);
  if (wanted.openshift !== undefined) {
    if (!release || asFour(release)[0] !== 4 || asFour(release)[1] < FIRST_IN_STEP)
      throw new Failure('invalid', `"${wanted.openshift}" is no OpenShift release from 4.3 on. Write it as 4.21.`);
    return {
      title: `OpenShift ${formatRelease(release)}`,
      kubernetes: kubernetesOf(release),
      openShift: release,
      from,
    };
  }
  if (release?.[0] !== 1)
    throw new Failure('invalid', `"${wanted.kubernetes}" is no Kubernetes release. Write it as 1.35.`);
  return {
    title: `Kubernetes ${formatRelease(release)}`,
    kubernetes: release,
    openShift: running && openShiftOf(release),
    from,
  };
}

/** Where the running version is unknown, or not older than the target, the upgrade is judged as one of a single release. */
export function releaseBefore({ from, kubernetes }: ClusterUpgrade): Release {
  const running = releaseOf(from);
  return running && compareReleases(running, kubernetes) < 0 ? running : [1, kubernetes[1] - 1];
}
