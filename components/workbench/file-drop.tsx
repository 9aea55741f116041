import { useMutation, useQueryClient } from '@tanstack/react-query';
import { FileUp, FolderOpen, RefreshCw } from 'lucide-react';
import { useEffect, useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/query-view';
import type { Catalog } from '@/lib/catalog/model';
import {
  addDroppedCatalog,
  filesOfDrop,
  filesOfPicker,
  followDroppedCatalog,
  replaceDroppedCatalog,
  useDroppedCatalogs,
  type OpenedFiles,
} from './dropped-catalogs';

/** Takes files that are dropped anywhere on the page, or picked with its buttons. */
export function FileDrop({ shown, onOpen }: { shown?: Catalog; onOpen: (key: string) => void }): ReactNode {
  const filePicker = useRef<HTMLInputElement>(null);
  const folderPicker = useRef<HTMLInputElement>(null);
  const [isOver, setIsOver] = useState(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (files: OpenedFiles | Promise<OpenedFiles>) => addDroppedCatalog(await files, shown),
    onSuccess: onOpen,
    networkMode: 'always',
  });

  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type === 'drop') mutate(filesOfDrop(event.dataTransfer));
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) window.addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, [mutate]);

  const onPick = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    if (target.files?.length) mutate(filesOfPicker(target.files));
    // Otherwise picking the same file again, after an edit, raises no event.
    target.value = '';
  };
  return (
    <>
      <div className="flex gap-2">
        <Button icon={FileUp} busy={isPending} onClick={() => filePicker.current!.click()}>
          Open files
        </Button>
        <Button icon={FolderOpen} disabled={isPending} onClick={() => folderPicker.current!.click()}>
          Open a folder
        </Button>
        <input ref={filePicker} type="file" multiple hidden onChange={onPick} />
        <input ref={folderPicker} type="file" hidden onChange={onPick} {...{ webkitdirectory: '' }} />
      </div>
      {error && <ErrorNotice error={error} className="w-full" />}
      {isOver && (
        <div className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 text-base font-medium">
          Drop a catalog, a template or bundle folders. They stay in this browser.
        </div>
      )}
    </>
  );
}

const FOLLOW_MS = 1500;

/** Says when dropped files were read, and follows them while they are shown, or else offers to read them again. */
export function DroppedStatus({ catalogKey: key }: { catalogKey: string }): ReactNode {
  const entry = useDroppedCatalogs().get(key);
  const queryClient = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (opened: OpenedFiles) => replaceDroppedCatalog(key, opened),
    networkMode: 'always',
  });

  const isFollowed = entry?.listAgain !== undefined;
  useEffect(() => {
    if (!isFollowed) return;
    const leaving = new AbortController();
    const follow = async (): Promise<void> => {
      if (leaving.signal.aborted) return;
      const start = performance.now();
      if (!document.hidden) await followDroppedCatalog(key);
      // A large folder is listed less often.
      setTimeout(follow, Math.max(FOLLOW_MS, 3 * (performance.now() - start)));
    };
    void follow();
    return () => leaving.abort();
  }, [key, isFollowed]);

  // What was worked out from the files is kept by the catalog's key, which stays the same.
  const catalog = entry?.catalog;
  const judged = useRef(catalog);
  useEffect(() => {
    if (judged.current === catalog) return;
    const isOfIt = (url: unknown): boolean => new URLSearchParams(String(url).split('?')[1]).get('catalog') === key;
    // It waits for the other components, whose queries must have the new catalog before they run again.
    const timer = setTimeout(() => {
      judged.current = catalog;
      void queryClient.resetQueries({ predicate: ({ queryKey }) => isOfIt(queryKey[0]) });
    });
    return () => clearTimeout(timer);
  }, [queryClient, key, catalog]);

  if (!entry) return null;
  const pickAgain = (): void => {
    const webkitdirectory = [...entry.files.keys()].some((path) => path.includes('/'));
    const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true, webkitdirectory });
    picker.onchange = () => picker.files?.length && mutate(filesOfPicker(picker.files));
    picker.click();
  };
  const time = entry.readAt.toLocaleTimeString([], { timeStyle: 'medium' });
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 text-muted">
        Read at {time}.{' '}
        {isFollowed
          ? 'It is read again when you save.'
          : 'Later edits are not seen. Files that you drop on the page are followed.'}
        {!isFollowed && (
          <Button small icon={RefreshCw} busy={isPending} onClick={pickAgain}>
            Read again
          </Button>
        )}
      </div>
      {error && <ErrorNotice error={error} />}
    </>
  );
}
