/** Remembers a result for as long as its argument lives. The argument must never be mutated. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => {
    let value = results.get(key) as Value;
    if (value === undefined && !results.has(key)) results.set(key, (value = compute(key)));
    return value;
  };
}

interface KeyNode<Value> {
  next?: WeakMap<object, KeyNode<Value>>;
  value?: Value;
}

/** `memoize` for a list of keys: the value is kept for as long as every one of them lives. */
export function memoizeAll<Value>(create: () => Value): (keys: object[]) => Value {
  const root: KeyNode<Value> = {};
  return (keys) => {
    let node = root;
    for (const key of keys) {
      node.next ??= new WeakMap();
      if (!node.next.has(key)) node.next.set(key, {});
      node = node.next.get(key)!;
    }
    return (node.value ??= create());
  };
}

/** Keeps a computed value, identity included, until one of its inputs is another object. */
export class LastResult<Value> {
  private last?: { inputs: unknown[]; value: Value };

  get value(): Value | undefined {
    return this.last?.value;
  }

  of(inputs: unknown[], compute: () => Value): Value {
    const { last } = this;
    if (last?.inputs.length === inputs.length && inputs.every((input, index) => input === last.inputs[index])) {
      return last.value;
    }
    this.last = { inputs, value: compute() };
    return this.last.value;
  }
}

/** Values by key, each kept only for as long as something else holds it. */
export class WeakTable<Key, Value extends object = object> {
  private readonly entries = new Map<Key, WeakRef<Value>>();
  private readonly freed = new FinalizationRegistry<Key>((key) => {
    if (!this.get(key)) this.entries.delete(key);
  });

  get(key: Key): Value | undefined {
    return this.entries.get(key)?.deref();
  }

  /** The value under `key` if it passes `isEqual`. Otherwise `value` takes its place. */
  share<T extends Value>(key: Key, value: T, isEqual: (held: T) => boolean = () => true): T {
    const held = this.get(key) as T | undefined;
    if (held && (held === value || isEqual(held))) return held;
    this.entries.set(key, new WeakRef(value));
    this.freed.register(value, key);
    return value;
  }
}

/** Those who ask for one key while its work runs share that work. Nothing is kept once it has ended. */
export function sharedWhileRunning<Value>(): (key: string, start: () => Promise<Value>) => Promise<Value> {
  const running = new Map<string, Promise<Value>>();
  return (key, start) => {
    if (!running.has(key))
      running.set(
        key,
        start().finally(() => running.delete(key)),
      );
    return running.get(key)!;
  };
}
