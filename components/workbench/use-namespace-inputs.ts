import { useMemo } from 'react';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import type { ExtensionInputs } from '@/lib/features/workbench/diff/extensions';
import type { NamespaceInputs } from '@/lib/state/catalog-swap';
import { readyCatalog, useCatalogs } from './use-catalogs';

export function useHasCluster(): boolean {
  const kind = useShell().data?.info.kind;
  return kind !== undefined && kind !== 'catalogs';
}

/** The cluster's namespaces with their catalogs' contents. Forecasts run here, since dropped files stay in the browser. */
export function useNamespaceInputs(
  isWanted = true,
): NamespaceInputs & ExtensionInputs & { isLoading: boolean; error: Error | null } {
  const enabled = useHasCluster() && isWanted;
  const { data, error } = useOperation('workbench/subscribers', { namespace: useNamespaceFilter() }, { enabled });
  const bare = data?.namespaces;
  const keyList = useMemo(
    () => [...new Set(bare?.flatMap(({ input }) => input.catalogs.flatMap(({ key }) => key || [])))].join('\n'),
    [bare],
  );
  const contents = useCatalogs(keyList);
  const isLoading = enabled && !error && (!data || contents.some(({ status }) => status === 'loading'));
  const namespaces = useMemo(() => {
    const byKey = new Map(keyList.split('\n').map((key, index) => [key, readyCatalog(contents[index])]));
    return bare?.map(({ input, ...rest }) => ({
      ...rest,
      input: {
        ...input,
        catalogs: input.catalogs.map((catalog) => ({ ...catalog, contents: byKey.get(catalog.key) })),
      },
    }));
  }, [bare, keyList, contents]);
  const { gap, extensions, extensionGap } = data ?? {};
  return { namespaces: isLoading ? undefined : namespaces, gap, extensions, extensionGap, isLoading, error };
}
