import { Environment, type ASTNode, type ParseResult } from '@marcbachmann/cel-js';
import { memoize } from '@/lib/base/memoize';
import { compareVersions, parseVersion, type Version } from '@/lib/base/versions/version';
import type { Property } from './properties';

/** `invalid` is a rule that OLM cannot compile either. One that is `too-costly` is left unevaluated. */
type Program = { status: 'ready'; run: ParseResult } | { status: 'invalid'; error: string } | { status: 'too-costly' };

// A rule comes from a catalog and runs once for each bundle, with no way to interrupt it.
const MAX_RULE_LENGTH = 4096;
const MAX_NESTED_LOOPS = 2;
const MAX_LIST_BUILDERS = 2;
const MAX_PATTERN_REPEATS = 2;
const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter', 'map', 'bind']);

/** Mirrors blang/semver's `ParseTolerant`: a leading `v`, leading zeros and missing parts pass. */
function parseTolerant(value: unknown): Version {
  const [, core = '', rest = ''] = /^v?([\d.]*)(.*)$/s.exec(String(value).trim()) ?? [];
  const parts = core.split('.').map((part) => part.replace(/^0+(?=\d)/, ''));
  const version = parseVersion(
    (rest ? parts : [...parts, '0', '0'].slice(0, Math.max(3, parts.length))).join('.') + rest,
  );
  if (!version) throw new Error(`${String(value)} is not a version`);
  return version;
}

let made: Environment | undefined;

/** Few catalogs have a rule, so it is made for the first. */
function environment(): Environment {
  return (made ??= new Environment({ homogeneousAggregateLiterals: false })
    .registerVariable('properties', 'list<map<string, dyn>>')
    .registerFunction('semver_compare(dyn, dyn): int', (a: unknown, b: unknown) =>
      BigInt(Math.sign(compareVersions(parseTolerant(a), parseTolerant(b)))),
    ));
}

const compile = memoize(({ rule }: { rule: string }): Program => {
  if (rule.length > MAX_RULE_LENGTH) return { status: 'too-costly' };
  const { valid, type, error } = environment().check(rule);
  if (!valid) return { status: 'invalid', error: error?.summary ?? 'it does not compile' };
  if (type !== 'bool' && type !== 'dyn') return { status: 'invalid', error: `it gives ${type}, not true or false` };
  const run = environment().parse(rule);
  return isAffordable(run.ast) ? { status: 'ready', run } : { status: 'too-costly' };
});

/** Why OLM cannot compile the rule, if so. */
export function celError(constraint: { rule: string }): string | undefined {
  const program = compile(constraint);
  return program.status === 'invalid' ? program.error : undefined;
}

/** As in OLM, a rule that fails on a bundle does not match it. `undefined` where the rule is not evaluated. */
export function matchesCel(constraint: { rule: string }, properties: Property[]): boolean | undefined {
  const program = compile(constraint);
  if (program.status !== 'ready') return undefined;
  try {
    return program.run({ properties }) === true;
  } catch {
    return false;
  }
}

function isAffordable(root: ASTNode): boolean {
  let builders = 0;
  const visit = (node: ASTNode, loops: number): boolean => {
    if (node.op !== 'rcall') return childrenOf(node).every((child) => visit(child, loops));
    const [name, receiver, parameters] = node.args;
    if (name === 'matches' && !isPlainPattern(parameters[0])) return false;
    if ((name === 'map' || name === 'bind') && ++builders > MAX_LIST_BUILDERS) return false;
    const inside = loops + Number(LOOPS.has(name));
    return inside <= MAX_NESTED_LOOPS && visit(receiver, loops) && parameters.every((child) => visit(child, inside));
  };
  return visit(root, 0);
}

function childrenOf({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value' || op === 'id') return [];
  return ([args] as unknown[]).flat(2).filter((child): child is ASTNode => typeof child === 'object');
}

/** OLM's regular expressions run in linear time. JavaScript's do not, and lack Go's `(?i)` and `[[:digit:]]`. */
function isPlainPattern(pattern: ASTNode | undefined): boolean {
  if (pattern?.op !== 'value' || typeof pattern.args !== 'string') return false;
  const repeats = pattern.args.replace(/\\./g, '').match(/[*+?{(]/g)?.length ?? 0;
  return repeats <= MAX_PATTERN_REPEATS && !/\)[*+{]|\(\?|\[:|\\[pPAzQ]/.test(pattern.args);
}
