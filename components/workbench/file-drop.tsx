import { useMutation } from '@tanstack/react-query';
import { FileUp, FolderOpen } from 'lucide-react';
import { useEffect, useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/query-view';
import type { Catalog } from '@/lib/catalog/model';
import { addDroppedCatalog, filesOfDrop, filesOfPicker } from './dropped-catalogs';

/** Takes files that are dropped anywhere on the page, or picked with its buttons. */
export function FileDrop({ shown, onOpen }: { shown?: Catalog; onOpen: (key: string) => void }): ReactNode {
  const filePicker = useRef<HTMLInputElement>(null);
  const folderPicker = useRef<HTMLInputElement>(null);
  const [isOver, setIsOver] = useState(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (files: Map<string, File> | Promise<Map<string, File>>) => addDroppedCatalog(await files, shown),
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
