'use client';

import { Download } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Failure, messageOf } from '@/lib/base/errors';
import type { Drawing, GraphView } from '@/lib/features/graph/drawing';
import { drawWhole, exportGraph } from '@/lib/features/graph/export/export-graph';
import { toSvg } from '@/lib/features/graph/export/svg';
import type { Scene } from '@/lib/features/graph/scene';

const FORMATS = [
  { format: 'svg', label: 'SVG', use: 'for a document', extension: 'svg' },
  { format: 'png', label: 'PNG', use: 'for a ticket or a chat', extension: 'png' },
  { format: 'mermaid', label: 'Mermaid', use: 'for Markdown', extension: 'mmd' },
  { format: 'dot', label: 'DOT', use: 'for Graphviz', extension: 'dot' },
] as const;

/** What every browser's canvas can hold. */
const CANVAS = { side: 16_384, area: 16_000_000 };

interface ExportMenuProps {
  scene: Scene;
  view: GraphView;
  /** The canvas's, so that the file wraps as the screen does. */
  width?: number;
}

/** Saves the view on screen, with its marks and its lit route, and with nothing folded. */
export function ExportMenu({ scene, view, width }: ExportMenuProps): ReactNode {
  const [fault, setFault] = useState<string>();
  const save = async ({ format, extension }: (typeof FORMATS)[number]): Promise<void> => {
    const name = [scene.pkg.name, view !== 'channels' && scene.channel.name, view].filter(Boolean).join('-');
    const content =
      format === 'png' ? await pngOf(drawWhole(scene, view, width)) : exportGraph([scene], view, format, width);
    saveFile(`${name}.${extension}`, content);
  };
  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild>
          <Button variant="quiet" icon={Download}>
            Export
          </Button>
        </DropdownMenu.Trigger>
        <DropdownMenu.Content align="end" sideOffset={4} className="z-50 rounded-lg border bg-surface p-1 shadow-lg">
          {FORMATS.map((each) => (
            <DropdownMenu.Item
              key={each.format}
              onSelect={() => void save(each).catch((error) => setFault(messageOf(error)))}
              className="flex cursor-pointer items-baseline gap-2 rounded-md px-2.5 py-1.5 outline-none data-highlighted:bg-sunken"
            >
              <span className="w-16 font-medium">{each.label}</span>{' '}
              <span className="text-xs text-muted">{each.use}</span>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      {fault && (
        <Dialog title="Nothing was saved" onClose={() => setFault(undefined)}>
          <p>{fault}</p>
        </Dialog>
      )}
    </>
  );
}

async function pngOf(drawing: Drawing): Promise<Blob> {
  const { svg, width, height } = toSvg([drawing]);
  const scale = Math.min(2, CANVAS.side / Math.max(width, height), Math.sqrt(CANVAS.area / (width * height)));
  if (scale < 0.75) throw new Failure('too-large', 'This graph is too large for a legible PNG. Export it as SVG.');
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Failure('unavailable', 'The browser could not make a PNG. Export the graph as SVG.');
  return png;
}
