import { LoaderCircle, Unlink } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Scene } from '@/lib/features/graph/scene';
import type { EdgeKnowledge } from '@/lib/state/overlays';

const BAR = 'rounded-none! border-b';

/** What the picture of one channel cannot show. */
export function GraphNotices(props: { scene: Scene; edges: EdgeKnowledge; channel?: string }): ReactNode {
  const { scene, edges, channel: asked } = props;
  if (edges.status === 'loading') {
    return (
      <Notice tone="neutral" icon={LoaderCircle} className={`${BAR} [&>svg]:animate-spin`}>
        Reading the edges from the catalog: {countOf(edges.entriesRead, 'entry', 'entries')} so far.
      </Notice>
    );
  }
  if (edges.status === 'unavailable') {
    return (
      <Notice tone="neutral" icon={Unlink} className={BAR}>
        <span className="font-medium">The edges are unknown, so only versions are shown.</span> {edges.reason}
      </Notice>
    );
  }
  const { pkg, rule, channel, markers } = scene;
  const broken = pkg.channels.filter((other) => other !== channel && rule.error(pkg, other)).map(({ name }) => name);
  const named = new Set([asked, ...markers.map((marker) => marker.channel)]);
  const missing = [...named].flatMap((name) =>
    name && !scene.channels.some((known) => known.name === name) ? name : [],
  );
  return (
    <>
      {missing.length > 0 && (
        <Notice tone="warn" className={BAR}>
          The package has no channel {listOf(missing)}. This is {channel.name}.
        </Notice>
      )}
      {broken.length > 0 && (
        <Notice tone="warn" className={BAR}>
          OLM cannot order {broken.length > 1 ? 'the channels' : 'channel'} {listOf(broken)}.
        </Notice>
      )}
      {channel.deprecation !== undefined && (
        <Notice tone="warn" className={BAR} title={`Channel ${channel.name} is deprecated`}>
          {channel.deprecation}
        </Notice>
      )}
    </>
  );
}
