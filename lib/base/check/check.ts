import type { Fact, Unknown } from './fact';
import type { Finding, Severity } from './finding';

/** What `olmscope rules`, the docs and SARIF say of a check. */
export interface Rule {
  rule: string;
  /** The fault, in a few plain words. */
  title: string;
  /** When it fires, in one sentence of Markdown. */
  about: string;
  /** A finding has this severity and advice unless it gives its own. */
  severity: Severity;
  advice: string;
}

type Defaulted = 'severity' | 'advice' | 'evidence' | 'repairs';

/** A finding, less what its check fills in. */
export type Found<F extends Finding = Finding> = Omit<F, 'rule' | Defaulted> & Partial<Pick<F, Defaulted>>;

/** A finding, a part that could not be looked at, or the reason why a part passes. */
export type Observation<F extends Finding = Finding> = Found<F> | Unknown | { passes: string };

type Observations<F extends Finding> = Iterable<Observation<F>>;

/** `Facts`, with the value of each needed fact in its place. */
type Given<Facts, Need extends keyof Facts> = Omit<Facts, Need> & {
  [Name in Need]: Extract<Facts[Name], { known: true }> extends { value: infer Value } ? Value : never;
};

type FactName<Facts> = { [Name in keyof Facts]: Facts[Name] extends Fact<unknown> ? Name : never }[keyof Facts];

export interface Check<Facts, F extends Finding = Finding, Output = Observations<F>> extends Rule {
  /** A check that does not apply has no result at all. */
  appliesTo?(facts: Facts): boolean;
  /** Where one of these facts is unknown, the check does not run, and is not checked for that reason. */
  needs?: readonly (keyof Facts)[];
  run(facts: never): Output;
}

/** For checks that read more once they have a suspect. */
export type ReadingCheck<Facts, F extends Finding = Finding> = Check<Facts, F, ReadingOutput<F>>;
type ReadingOutput<F extends Finding> = Observations<F> | Promise<Observations<F>>;

type Declare<Facts, F extends Finding, Output> = <Need extends FactName<Facts> = never>(
  check: Rule & {
    appliesTo?(facts: Facts): boolean;
    needs?: readonly Need[];
    run(facts: Given<Facts, Need>): Output;
  },
) => Check<Facts, F, Output>;

/** Gives the function that declares one family's checks, so that `needs` and `run` are typed by its facts. */
export function checksOf<Facts, F extends Finding = Finding>(): Declare<Facts, F, Observations<F>> {
  return (check) => check;
}

export function readingChecksOf<Facts, F extends Finding = Finding>(): Declare<Facts, F, ReadingOutput<F>> {
  return (check) => check;
}

export interface Unchecked {
  rule: string;
  what?: string;
  reason: string;
  isOutOfReach?: boolean;
}

export interface CheckResult<F extends Finding = Finding> {
  rule: string;
  title: string;
  /** It passes only if every part of it ran and found nothing. */
  outcome: 'passes' | 'fails' | 'not-checked';
  findings: F[];
  unchecked: Unchecked[];
  /** Why it passes, where it says. */
  notes: string[];
}

export function runChecks<Facts, F extends Finding>(
  checks: readonly Check<Facts, F>[],
  facts: Facts,
): CheckResult<F>[] {
  return applying(checks, facts).map((check) => resultOf(check, observe(check, facts)));
}

export function runReadingChecks<Facts, F extends Finding>(
  checks: readonly ReadingCheck<Facts, F>[],
  facts: Facts,
): Promise<CheckResult<F>[]> {
  return Promise.all(applying(checks, facts).map(async (check) => resultOf<F>(check, await observe(check, facts))));
}

export function findingsOf<F extends Finding>(results: readonly CheckResult<F>[]): F[] {
  return results.flatMap(({ findings }) => findings);
}

export function uncheckedOf(results: readonly CheckResult[]): Unchecked[] {
  return results.flatMap(({ unchecked }) => unchecked);
}

/** What should have been looked at and was not, less the rules that the caller accepts by name. */
export function gapsIn<U extends Unchecked>(unchecked: readonly U[], allowed: readonly string[] = []): U[] {
  return unchecked.filter(({ rule, isOutOfReach }) => !isOutOfReach && !allowed.includes(rule));
}

function applying<Facts, C extends { appliesTo?(facts: Facts): boolean }>(checks: readonly C[], facts: Facts): C[] {
  return checks.filter((check) => check.appliesTo?.(facts) ?? true);
}

function observe<Facts, F extends Finding, Output>(check: Check<Facts, F, Output>, facts: Facts): Output | Unknown[] {
  if (!check.needs) return check.run(facts as never);
  const needed = check.needs.map((name) => [name, facts[name] as Fact<unknown>] as const);
  const lacking = needed.flatMap(([, fact]) => (fact.known ? [] : fact));
  if (lacking.length > 0) return lacking;
  const values = needed.map(([name, fact]) => [name, fact.known && fact.value]);
  return check.run({ ...facts, ...Object.fromEntries(values) } as never);
}

function resultOf<F extends Finding>(check: Rule, observations: Observations<F>): CheckResult<F> {
  const { rule, title } = check;
  const result: CheckResult<F> = { rule, title, outcome: 'passes', findings: [], unchecked: [], notes: [] };
  for (const seen of observations) {
    if ('passes' in seen) result.notes.push(seen.passes as string);
    else if ('known' in seen) {
      const { what, reason, isOutOfReach, rule: cause = rule } = seen as Unknown;
      if (
        !result.unchecked.some((had) => had.reason === reason && had.what === what && had.isOutOfReach === isOutOfReach)
      )
        result.unchecked.push({ rule: cause, what, reason, isOutOfReach });
    } else result.findings.push(findingOf(check, seen));
  }
  result.outcome = outcomeOfCheck(result.findings, result.unchecked);
  return result;
}

export function outcomeOfCheck(findings: Finding[], unchecked: Unchecked[]): CheckResult['outcome'] {
  return findings.length > 0 ? 'fails' : unchecked.length > 0 ? 'not-checked' : 'passes';
}

export function findingOf<F extends Finding>(check: Rule, found: Found<F>): F {
  const { severity = check.severity, advice = check.advice, evidence = [], repairs = [] } = found;
  return { rule: check.rule, ...found, severity, advice, evidence, repairs } as unknown as F;
}
