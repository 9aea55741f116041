import { memoize } from '@/lib/base/memoize';
import type { Installed } from '@/lib/catalog/next-hop';
import type { GraphMarker } from '@/lib/state/overlays';
import { followsChannel, nextFrom, versionNamed, type Scene } from './scene';

/** The way from one version. */
export interface DrawnRoute {
  /** The version, and then each that follows. */
  path: string[];
  /** Set where it is a forecast, which knows of dependencies and neighbours. Otherwise it follows the edges alone. */
  forecastFor?: string;
  /** Why it does not end at the head. */
  ending?: string;
}

/** A marker's forecast from a version on, if the version is on it. An unknown forecast with no hop shows nothing. */
function forecastFrom({ bundle, forecast, label = '' }: GraphMarker, from: string): DrawnRoute | undefined {
  const index = forecast?.path.indexOf(from) ?? -1;
  if (!forecast || (index < 0 && from !== bundle) || (forecast.end === 'unknown' && forecast.path.length <= 1)) {
    return undefined;
  }
  const ending = forecast.end === 'head' ? undefined : forecast.message;
  return { path: [from, ...forecast.path.slice(index + 1)], forecastFor: label, ending };
}

function byEdges(scene: Scene, from: Installed): DrawnRoute {
  const { head, error, next } = scene.map;
  const seen = new Set([from.name]);
  let at = nextFrom(scene, scene.channel, from);
  for (; at !== undefined && !seen.has(at); at = next.get(at)) seen.add(at);
  const path = [...seen];
  if (error) return { path, ending: 'OLM cannot order the channel, so it installs nothing.' };
  if (at !== undefined) return { path: [...path, at], ending: 'An edge leads back, so OLM would go round for ever.' };
  return { path, ending: path.at(-1) === head ? undefined : 'No edge that OLM can use leads on to the head.' };
}

/** The forecast of an install that stands at the version or will pass it. Failing that, the catalog's route. */
export function journeyFrom(scene: Scene, from: Installed): DrawnRoute {
  const markers = scene.markers.filter((marker) => marker.forecast && followsChannel(marker, scene.channel));
  for (const marker of [...markers.filter(({ bundle }) => bundle === from.name), ...markers]) {
    const forecast = forecastFrom(marker, from.name);
    if (forecast) return forecast;
  }
  return byEdges(scene, from);
}

/** The way ahead of each install that follows the channel. Installs that stand and fare alike share one. */
export const liveJourneys = memoize((scene: Scene): DrawnRoute[] => {
  const distinct = new Map<string, DrawnRoute>();
  for (const marker of scene.knownHeads ? [] : scene.markers) {
    const { kind, bundle, forecast } = marker;
    const key = JSON.stringify([bundle, forecast?.path.length, forecast?.path.at(-1), forecast?.end]);
    if (distinct.has(key) || !followsChannel(marker, scene.channel)) continue;
    const journey =
      forecastFrom(marker, bundle) ?? (kind === 'installed' && byEdges(scene, versionNamed(scene, bundle)));
    if (journey) distinct.set(key, journey);
  }
  return [...distinct.values()];
});

/** What is lit: the given route, else the selection's, else those of the installs. */
export const litPaths = memoize((scene: Scene): string[][] => {
  const { route, selected, knownHeads } = scene;
  if (route?.hops.length || route?.from) return [[route.from ?? [], route.hops.map(({ bundle }) => bundle)].flat()];
  if (selected && !knownHeads) return [journeyFrom(scene, selected).path];
  return liveJourneys(scene).map(({ path }) => path);
});
