import { Undo2 } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { setUrlParams } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Choice, Field } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { TIERS } from '@/lib/catalog/templates/semver-channels';
import { imageForVersion, type TriedVersion } from '@/lib/features/workbench/what-if/edit';
import { tiersOf } from '@/lib/features/workbench/what-if/render';
import { NO_EDGE } from '@/lib/features/workbench/what-if/typed';
import { NO_WHAT_IF } from './bench';
import { LinkButton } from './long-list';
import { UrlInput } from './url-input';
import type { WhatIf } from './use-what-if';

export function WhatIfForm({ original, whatIf }: { original: CatalogPackage; whatIf: WhatIf }): ReactNode {
  const { edit, files, fault } = whatIf;
  const draft = edit?.add;
  const isSemver = files?.format === 'semver';
  const exists = draft && findBundle(original, draft.name);
  const unknown = edit?.remove.find((name) => !findBundle(original, name));
  const discard = (
    <Button small variant="quiet" icon={Undo2} disabled={!edit} onClick={() => setUrlParams(NO_WHAT_IF)}>
      Discard
    </Button>
  );
  const ofExisting = isSemver
    ? 'It exists. Tick a tier to promote it.'
    : `It exists. An empty field keeps its edge, and ${NO_EDGE} removes it.`;
  return (
    <Card title="What if" note="Nothing is saved" actions={discard}>
      <div className="grid grid-cols-2 gap-3">
        {fault && (
          <Notice tone="bad" title="This edit cannot be made" className="col-span-2">
            {fault}
          </Notice>
        )}
        <div className={isSemver ? 'col-span-2' : undefined}>
          <Field label="New version" hint={exists && ofExisting}>
            <UrlInput param="try" placeholder="such as 1.4.0" />
          </Field>
        </div>
        {isSemver ? <Tiers original={original} draft={draft} /> : <EdgeFields original={original} />}
        <div className="col-span-2 grid gap-3">
          {files && draft && !exists && (
            <Field label="Bundle image" hint={!draft.image && 'Until you name it, this guess is written.'}>
              <UrlInput param="image" placeholder={imageForVersion(original, draft.version)} />
            </Field>
          )}
          <Field label="Remove versions" hint={unknown && `The package has no ${unknown}.`}>
            <UrlInput param="remove" placeholder="type them, or select one on the graph" />
          </Field>
          {edit?.edges && !isSemver && (
            <p className="text-muted">
              With the rescue’s edges on {countOf(edit.edges.length, 'entry', 'entries')}.{' '}
              <LinkButton onClick={() => setUrlParams({ edges: undefined })}>Take them out</LinkButton>
            </p>
          )}
        </div>
      </div>
    </Card>
  );
}

function EdgeFields({ original }: { original: CatalogPackage }): ReactNode {
  const channelList = useId();
  return (
    <>
      <Field label="In channels">
        <UrlInput param="in" list={channelList} placeholder={original.defaultChannel} />
      </Field>
      <Field label="replaces">
        <UrlInput param="replaces" placeholder={`the head, or ${NO_EDGE}`} />
      </Field>
      <Field label="skips">
        <UrlInput param="skips" placeholder="1.0.0, 1.1.0" />
      </Field>
      <div className="col-span-2">
        <Field label="skipRange">
          <UrlInput param="skipRange" placeholder="such as >=1.0.0 <1.4.0" />
        </Field>
      </div>
      <datalist id={channelList}>
        {original.channels.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

function Tiers({ original, draft }: { original: CatalogPackage; draft?: TriedVersion }): ReactNode {
  const listed = tiersOf(
    original.channels.filter(({ entries }) => entries.some(({ name }) => name === draft?.name)).map(({ name }) => name),
  );
  const chosen = new Set([...listed, ...tiersOf(draft?.channels ?? [original.defaultChannel])]);
  return (
    <fieldset className="col-span-2">
      <legend className="mb-1 font-medium">Listed under</legend>
      <div className="flex flex-wrap gap-x-4 capitalize">
        {TIERS.map((tier) => (
          <Choice
            key={tier}
            checked={chosen.has(tier)}
            disabled={!draft || listed.includes(tier) || (chosen.has(tier) && chosen.size === 1)}
            onChange={() =>
              setUrlParams({ in: TIERS.filter((each) => chosen.has(each) !== (each === tier)).join(',') })
            }
          >
            {tier}
          </Choice>
        ))}
      </div>
      <p className="mt-1 text-xs text-muted">
        This is a semver template, so its channels and edges follow from the versions.
      </p>
    </fieldset>
  );
}
