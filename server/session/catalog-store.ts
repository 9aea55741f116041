import { isFailure, messageOf } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import type { Catalog } from '@/lib/catalog/model';
import { catalogKey, type CatalogContents, type CatalogId } from '@/lib/state/cluster-state';
import type { ReadOptions } from '@/server/catalogs/grpc/read-registry';

export type CatalogReader = (id: CatalogId, options: ReadOptions) => Promise<Catalog>;

interface Reading {
  revision: string;
  abort: AbortController;
  done: Promise<void>;
  failures: number;
  /** A failed read is tried again when it is next asked for after this. */
  isDue?: boolean;
}

export const readyContents = memoize((catalog: Catalog): CatalogContents => ({ status: 'ready', catalog }));

const PROGRESS_MS = 250;
const FIRST_RETRY_MS = 2000;
const MAX_RETRY_MS = 60_000;

/** The contents of the catalogs that were asked for. Each is read once for each revision of its source. */
export class CatalogStore {
  /** Replaced, never mutated. */
  contents: Record<string, CatalogContents> = {};
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly read: CatalogReader,
    private readonly onChange: () => void,
  ) {}

  /** Resolves when the catalog has been read or has failed. */
  ensure(id: CatalogId, revision: string): Promise<void> {
    const key = catalogKey(id);
    const earlier = this.readings.get(key);
    const isSame = earlier?.revision === revision;
    if (isSame && !earlier.isDue) return earlier.done;
    earlier?.abort.abort();
    // A retry keeps showing why the last try failed, until entries arrive.
    if (!isSame) this.set(key, { status: 'loading', entriesRead: 0 });
    const reading: Reading = {
      revision,
      abort: new AbortController(),
      failures: isSame ? earlier.failures : 0,
      done: Promise.resolve(),
    };
    this.readings.set(key, reading);
    return (reading.done = this.load(id, reading));
  }

  /** Forgets the catalogs for which `isKept` does not hold. */
  retain(isKept: (key: string) => boolean): void {
    const dropped = [...this.readings].filter(([key]) => !isKept(key));
    for (const [key, { abort }] of dropped) {
      abort.abort();
      this.readings.delete(key);
    }
    if (dropped.length > 0)
      this.contents = Object.fromEntries(Object.entries(this.contents).filter(([key]) => isKept(key)));
  }

  private async load(id: CatalogId, reading: Reading): Promise<void> {
    const key = catalogKey(id);
    const { signal } = reading.abort;
    let reportedAt = 0;
    const onProgress = (entriesRead: number): void => {
      if (signal.aborted || Date.now() - reportedAt < PROGRESS_MS) return;
      reportedAt = Date.now();
      this.set(key, { status: 'loading', entriesRead });
    };
    try {
      const catalog = await this.read(id, { onProgress, signal });
      if (!signal.aborted) this.set(key, readyContents(catalog));
    } catch (error) {
      if (signal.aborted) return;
      this.set(key, { status: 'unavailable', reason: messageOf(error) });
      if (isFailure(error, 'unknown')) return;
      const retry = (): void => {
        reading.isDue = true;
        if (!signal.aborted) this.onChange();
      };
      setTimeout(retry, Math.min(FIRST_RETRY_MS * 2 ** reading.failures++, MAX_RETRY_MS)).unref();
    }
  }

  private set(key: string, contents: CatalogContents): void {
    this.contents = { ...this.contents, [key]: contents };
    this.onChange();
  }
}
