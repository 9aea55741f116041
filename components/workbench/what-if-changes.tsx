import { structuredPatch } from 'diff';
import { Download, LifeBuoy } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock, Mono } from '@/components/ui/code';
import { Diff } from '@/components/ui/diff';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import { nameOf } from '@/lib/catalog/files/file-tree';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle, findChannel, type CatalogPackage } from '@/lib/catalog/model';
import type { EditedFile } from '@/lib/features/workbench/what-if/author-files';
import { channelYaml } from '@/lib/features/workbench/what-if/edit';
import { proposeRescue } from '@/lib/features/workbench/what-if/rescue';
import { goTo, type Bench } from './bench';
import { useComputed } from './use-computed';

const ROUTES_SHOWN = 2;

/** The smallest further edit that gives the stranded versions a route, where there is one. */
export function RescueCard({ bench, original }: { bench: Bench; original: CatalogPackage }): ReactNode {
  const { whatIf, source, others } = bench;
  const { files, rendered, edit } = whatIf;
  const { data, isPlaceholderData } = useComputed(
    ['rescue', original, files, rendered],
    whatIf.isRead && rendered?.edit === edit
      ? async () => (await proposeRescue(original, edit ?? { remove: [] }, files, [source, ...others])) ?? null
      : undefined,
  );
  if (!data || isPlaceholderData) return null;
  const { steps, routes, left } = data;
  const stop = routes.find((route) => route.stop);
  const apply = (): void =>
    goTo({
      remove: data.edit.remove.map((name) => labelOf(original, name)).join(', '),
      edges: data.edit.edges?.length ? JSON.stringify(data.edit.edges) : undefined,
    });
  return (
    <Notice
      tone="accent"
      icon={LifeBuoy}
      title={`The smallest rescue: ${steps.join(' ')}`}
      action={
        <Button small variant="primary" onClick={apply}>
          Try it
        </Button>
      }
    >
      {files?.format === 'semver' && <p>A semver template has edges only from the versions that it lists.</p>}
      {routes.slice(0, ROUTES_SHOWN).map(({ channel, versions }, index) => (
        <p key={index}>
          In {channel}, OLM’s resolver then goes{' '}
          <Mono>{(versions.length > 5 ? versions.toSpliced(3, versions.length - 4, '…') : versions).join(' → ')}</Mono>.
        </p>
      ))}
      {stop && <p>The edges are then whole, but it stops short of the head. {stop.stop}</p>}
      {left > 0 && <p>{countOf(left, 'version stays', 'versions stay')} stranded.</p>}
    </Notice>
  );
}

/** The edit as a diff of the author's files or, where there are none, as the channels that it changes. */
export function ChangedFiles({ bench: { whatIf }, original }: { bench: Bench; original: CatalogPackage }): ReactNode {
  const { files, rendered } = whatIf;
  if (!rendered) return null;
  const { pkg } = rendered;
  const isAdded = pkg.bundles.some(({ name }) => !findBundle(original, name));
  const notes = [
    pkg.defaultChannel !== original.defaultChannel && `The default channel becomes ${pkg.defaultChannel}.`,
    isAdded &&
      files?.format === 'catalog' &&
      'The new bundle has only its name, image and version here. Replace it with the one rendered from its image before you publish.',
  ]
    .filter(Boolean)
    .join(' ');
  if (files)
    return rendered.files.map((file, index) => (
      <ChangedFile key={file.file} {...file} note={index === 0 ? notes : ''} />
    ));
  return pkg.channels
    .filter((channel) => channel !== findChannel(original, channel.name))
    .map((channel) => (
      <Card
        key={channel.name}
        title={`Channel ${channel.name}`}
        note="As it would be. No catalog file or template of it is at hand to edit"
      >
        <CodeBlock
          label={`the YAML of channel ${channel.name}`}
          text={channelYaml(pkg, channel)}
          className="max-h-72"
        />
      </Card>
    ));
}

function ChangedFile({ file, before, text, note }: EditedFile & { note: string }): ReactNode {
  const hunks = useMemo(
    () =>
      structuredPatch('', '', before, text, '', '', { context: 3 }).hunks.map(({ oldStart, lines }) => ({
        path: `Line ${oldStart}`,
        lines: lines.filter((line) => !line.startsWith('\\')).map((line) => line.trimEnd() || ' '),
      })),
    [before, text],
  );
  const download = (
    <Button small icon={Download} onClick={() => saveFile(nameOf(file), text)}>
      Download the edited file
    </Button>
  );
  return (
    <Card title={`The edit to ${nameOf(file)}`} note={nameOf(file) !== file && file} actions={download}>
      {note && <p className="mb-2">{note}</p>}
      <Diff label={`Changes to ${nameOf(file)}`} hunks={hunks} />
    </Card>
  );
}
