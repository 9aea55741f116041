import { setFlagsFromString } from 'node:v8';

/**
 * For a command that ends within seconds. Node 20 would spend a third of that optimising code that is nearly done.
 * Later versions have a cheaper tier in between, but set aside up to 128 MiB for new objects, which saves no time here.
 */
export function tuneForShortRun(): void {
  const isNode20 = process.versions.v8.startsWith('11.');
  setFlagsFromString(isNode20 ? '--interrupt-budget=1000000' : '--semi-space-growth-factor=1');
}

/**
 * For loading data that will all be kept. Reading a large file makes V8 collect while the heap is still tiny, and then
 * mark the heap again throughout the parse, which takes half as long again and frees nothing.
 */
export async function withRoomToGrow<Result>(load: () => Promise<Result>): Promise<Result> {
  setFlagsFromString('--heap-growing-percent=2000');
  try {
    return await load();
  } finally {
    setFlagsFromString('--heap-growing-percent=0');
  }
}
