import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { request, useApiUrl } from '@/components/data/api';
import { messageOf } from '@/lib/base/errors';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import type { CatalogChoice } from '@/lib/features/workbench/views';
import { authorFilesOf, type AuthorFiles } from '@/lib/features/workbench/what-if/author-files';
import type { Edit } from '@/lib/features/workbench/what-if/edit';
import { renderEdit, type RenderedEdit } from '@/lib/features/workbench/what-if/render';
import { readEdit, WHAT_IF_FIELDS } from '@/lib/features/workbench/what-if/typed';
import { useComputed } from './use-computed';

export interface WhatIf {
  /** As it is typed. */
  edit?: Edit;
  /** Absent while they are read, and where the package has none that can be edited. */
  files?: AuthorFiles;
  isRead: boolean;
  /** The last edit that could be made, which lags a moment behind the typing. */
  rendered?: RenderedEdit & { edit: Edit };
  /** Why the files cannot be read, or the edit cannot be made in them. */
  fault?: string;
}

/** The edit that the URL describes, made in the author's own files. */
export function useWhatIf(choice: CatalogChoice, source: Catalog, original: CatalogPackage | undefined): WhatIf {
  const query = useSearchParams();
  const typed = JSON.stringify(Object.fromEntries(WHAT_IF_FIELDS.map((name) => [name, query.get(name) ?? ''])));
  const edit = useMemo(() => original && readEdit(original, JSON.parse(typed)), [original, typed]);

  const url = useApiUrl()('workbench/files', {
    catalog: choice.key,
    release: query.get('release') ?? undefined,
    package: original?.name ?? '',
  });
  const read = useComputed(
    ['files', original],
    original && (edit || query.get('tool') === 'what-if')
      ? async () =>
          choice.origin === 'dropped' || !source.reading
            ? { files: await authorFilesOf(source, original.name) }
            : request(url)
      : undefined,
  );
  const isRead = read.isSuccess && !read.isPlaceholderData;
  const files = isRead ? read.data.files : undefined;
  const made = useComputed(
    ['what-if', original, files, typed],
    original && edit && isRead
      ? async () => ({ ...(await renderEdit(original, edit, files)), edit, original })
      : undefined,
  );
  const error = read.error ?? made.error;
  return {
    edit,
    files,
    isRead,
    rendered: edit && made.data?.original === original ? made.data : undefined,
    fault: error ? messageOf(error) : undefined,
  };
}
