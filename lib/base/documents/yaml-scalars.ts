import yaml from 'js-yaml';

/** A number or boolean that was typed in another way than it prints. This stands in for it until its parent is known. */
export class Unquoted {
  /** With a tag of its own, js-yaml calls `toString` where this is a key. */
  readonly [Symbol.toStringTag] = 'Unquoted';

  constructor(
    readonly text: string,
    readonly value: number | boolean,
  ) {}

  toString(): string {
    return this.text;
  }
}

const TRUE = /^(?:[yY]|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:[nN]|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NUMBER_STARTS = '-+.0123456789';
const NUMBER = /^[-+]?(?:0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?)$/;

function readNumber(text: string): number {
  if (!NUMBER_STARTS.includes(text[0]!)) return NaN;
  const plain = text.replaceAll('_', '');
  if (!NUMBER.test(plain)) return NaN;
  const magnitude = Number(plain.replace(/^[-+]/, '').replace(/^0(?=[0-7]+$)/, '0o'));
  return plain.startsWith('-') ? -magnitude : magnitude;
}

function scalarType(name: string, accepts: (text: string) => boolean, read: (text: string) => number | boolean) {
  return new yaml.Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text: string | null) => text !== null && accepts(text),
    construct(text: string) {
      const value = read(text);
      return String(value) === text ? value : new Unquoted(text, value);
    },
  });
}

const isBoolean = (text: string): boolean => text.length <= 5 && (TRUE.test(text) || FALSE.test(text));
export const isNumber = (text: string): boolean => Number.isFinite(readNumber(text));

/** Plain scalars as kubectl and opm read them: `yes` is true, `0644` is octal, and a date is text. */
export const KUBERNETES_SCHEMA = yaml.CORE_SCHEMA.extend({
  implicit: [
    scalarType('bool', isBoolean, (text) => TRUE.test(text)),
    scalarType('int', isNumber, readNumber),
    scalarType('float', isNumber, readNumber),
    new yaml.Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
  ],
  explicit: [new yaml.Type('tag:yaml.org,2002:timestamp', { kind: 'scalar' })],
});

const typedTexts = new WeakMap<object, Map<string, string>>();

/** Puts the plain value in its place, and remembers how it was typed. */
export function settleUnquoted(parent: Record<string, unknown>, key: string, { text, value }: Unquoted): void {
  parent[key] = value;
  typedTexts.set(parent, (typedTexts.get(parent) ?? new Map<string, string>()).set(key, text));
}

/**
 * A scalar of a parsed document as it was typed: `4.10` where YAML made it the number 4.1.
 * Nothing where the value is absent, null, a list or a mapping.
 */
export function typedText(parent: object, key: string | number): string | undefined {
  const value = (parent as Record<string, unknown>)[key];
  if (typeof value === 'string') return value;
  if (typeof value !== 'number' && typeof value !== 'boolean') return undefined;
  return typedTexts.get(parent)?.get(String(key)) ?? String(value);
}
