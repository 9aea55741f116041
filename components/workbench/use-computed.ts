import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { memoize } from '@/lib/base/memoize';

let objectsSeen = 0;
const idOf = memoize<object, number>(() => ++objectsSeen);

/** Like `useMemo` for a promise, with the last value until the next is there. Objects count by identity. */
export function useComputed<T>(inputs: unknown[], compute: (() => Promise<T>) | undefined): UseQueryResult<T> {
  return useQuery({
    queryKey: ['computed', ...inputs.map((input) => (input instanceof Object ? idOf(input) : input))],
    queryFn: () => compute!(),
    enabled: compute !== undefined,
    placeholderData: compute && keepPreviousData,
    meta: { live: 'never' },
    networkMode: 'always',
    retry: false,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
}
