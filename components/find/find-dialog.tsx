'use client';

import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { operatorPath, packagePath } from '@/components/data/paths';
import { setUrlParams, useHref } from '@/components/data/url-state';
import { Mono } from '@/components/ui/code';
import { ErrorNotice } from '@/components/ui/query-view';
import { catalogKey } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';

/** A question about rights lists every role of the cluster, so it is not asked for each key. */
const TYPING_PAUSE_MS = 150;
const GROUP =
  '**:[[cmdk-group-heading]]:px-3 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:font-medium **:[[cmdk-group-heading]]:text-muted';

interface FindDialogProps {
  initialText: string;
  onType: () => void;
  onClose: () => void;
}

export function FindDialog({ initialText, onType, onClose }: FindDialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [text, setText] = useState(initialText);
  const [asked, setAsked] = useState(initialText.trim());
  useEffect(() => {
    const timer = setTimeout(() => setAsked(text.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const query = useOperation('find', { q: asked }, { enabled: asked !== '', keepPrevious: true, live: 'catalogs' });
  const found = asked && !query.error ? query.data : undefined;
  const isCurrent = asked === text.trim() && !query.isPlaceholderData;
  const [router, hrefOf] = [useRouter(), useHref()];
  const open = (path: string): void => {
    // Enter must not open a result of what was typed before.
    if (!isCurrent) return;
    onClose();
    router.push(hrefOf(path));
  };
  const type = (next: string): void => {
    setText(next);
    onType();
    setUrlParams({ find: next });
  };
  const count = found ? found.matches.length + found.packages.length : 0;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-black/45" />
        <Dialog.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener?.focus()}
          className="fixed top-[7vh] left-1/2 z-50 w-[calc(100vw-1.5rem)] max-w-2xl -translate-x-1/2 overflow-hidden rounded-xl border bg-surface shadow-2xl"
        >
          <Dialog.Title className="sr-only">Find anything</Dialog.Title>
          <Command label="Find anything" shouldFilter={false} vimBindings={false} loop>
            <div className="flex items-center gap-2.5 border-b px-4">
              <Search aria-hidden className="size-4 shrink-0 text-muted" />
              <Command.Input
                value={text}
                onValueChange={type}
                maxLength={500}
                placeholder="An operator, a package, a CRD, an image, or a right"
                className="h-12 w-full text-base outline-none placeholder:text-muted"
              />
            </div>
            <Command.List
              label="Results"
              aria-busy={!isCurrent}
              hidden={count === 0}
              className={`max-h-[60vh] overflow-y-auto p-1.5 ${GROUP}`}
            >
              {found && found.matches.length > 0 && (
                <Command.Group heading="Installed">
                  {found.matches.map(({ namespace, name, title, generation, version, why }) => (
                    <Result
                      key={`${generation} ${namespace}/${name}`}
                      path={operatorPath(generation ? EXTENSION_NAMESPACE : namespace, name)}
                      detail={[namespace, version, generation].filter(Boolean).join(' · ')}
                      {...{ title, why, open }}
                    />
                  ))}
                </Command.Group>
              )}
              {found && found.packages.length > 0 && (
                <Command.Group heading="In a catalog">
                  {found.packages.map(({ catalog, package: name, title, why }) => (
                    <Result
                      key={packagePath(catalog, name)}
                      path={packagePath(catalog, name)}
                      detail={catalogKey(catalog)}
                      {...{ title, why, open }}
                    />
                  ))}
                </Command.Group>
              )}
            </Command.List>
          </Command>
          <div role="status" className="flex flex-col gap-1 bg-canvas px-4 py-2.5 text-xs text-muted empty:hidden">
            {!asked && (
              <p>
                Try <Mono>certificates.cert-manager.io</Mono>, <Mono>kube-rbac-proxy</Mono> or{' '}
                <Mono>who can get:secrets</Mono>.
              </p>
            )}
            {asked && query.isPending && <p>Searching…</p>}
            {asked && query.error && <ErrorNotice error={query.error} />}
            {found && count === 0 && <p>Nothing that was searched matches.</p>}
            {found && found.more > 0 && (
              <p>
                {found.more} more match. Type more, or list them all with <Mono>olmscope find</Mono>.
              </p>
            )}
            {found?.notChecked.map((gap) => (
              <p key={gap}>{gap}</p>
            ))}
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface ResultProps {
  path: string;
  title: string;
  detail: string;
  why: string;
  open: (path: string) => void;
}

function Result({ path, title, detail, why, open }: ResultProps): ReactNode {
  return (
    <Command.Item
      value={path}
      onSelect={() => open(path)}
      className="cursor-pointer rounded-md px-3 py-1.5 data-[selected=true]:bg-accent-soft"
    >
      <div className="flex items-baseline justify-between gap-3">
        <span className="truncate font-medium">{title}</span>{' '}
        <span className="shrink-0 text-xs text-muted">{detail}</span>
      </div>
      <div className="text-xs wrap-anywhere text-muted">{why}</div>
    </Command.Item>
  );
}
