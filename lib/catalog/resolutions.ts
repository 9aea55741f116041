import { headOf } from './arrivals';
import { orderChannel } from './channel-order';
import type { CatalogPackage, Channel } from './model';
import { nextBundles } from './next-hop';

export type ChannelResolution = { package: string; channel: string } & (
  { head: string | null; next: Record<string, string> } | { error: string }
);

/** All that OLM's resolver would decide for a channel, as `graph --json` prints it. */
export function resolutionOf(pkg: CatalogPackage, channel: Channel): ChannelResolution {
  const subject = { package: pkg.name, channel: channel.name };
  const { error } = orderChannel(pkg, channel);
  if (error) return { ...subject, error };
  return { ...subject, head: headOf(pkg, channel) ?? null, next: Object.fromEntries(nextBundles(pkg, channel)) };
}
