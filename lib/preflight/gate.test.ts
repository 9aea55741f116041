import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concernsIn, gate } from './gate';

const anyRule = fc.constantFrom('a', 'b', 'window');
const anyFinding = fc.record({
  severity: fc.constantFrom('error', 'warning', 'info'),
  subject: fc.record({ name: fc.constantFrom('x', 'y') }),
  summary: fc.constantFrom('One.', 'Two.'),
  override: fc.constantFrom(undefined, undefined, 'reason', 'none'),
});
const anyChecks = fc.uniqueArray(
  fc
    .record({ rule: anyRule, found: fc.array(anyFinding, { maxLength: 2 }), isOutOfReach: fc.option(fc.boolean()) })
    .map(({ rule, found, isOutOfReach }) => ({
      ...{ rule, title: rule, findings: found.map((finding) => ({ ...finding, rule })) },
      unchecked: isOutOfReach === null ? [] : [{ rule, reason: 'Forbidden.', isOutOfReach }],
    })),
  { selector: ({ rule }) => rule },
);
const anyPolicy = fc.record({
  allowUnchecked: fc.array(anyRule),
  windowOverride: fc.constantFrom(undefined, ' ', 'Why'),
});

test('only a person passes a finding, nobody passes a final one, and no gap passes unnamed', () => {
  fc.assert(
    fc.property(anyChecks, anyPolicy, (checks, policy) => {
      const findings = checks.flatMap((check) => check.findings).filter(({ severity }) => severity !== 'info');
      const hasReason = policy.windowOverride === 'Why';
      const isExcused = ({ rule, unchecked }) =>
        unchecked.every(({ isOutOfReach }) => isOutOfReach) ||
        policy.allowUnchecked.includes(rule) ||
        (rule === 'window' && hasReason);
      const isClear = findings.every(({ override }) => override === 'reason' && hasReason) && checks.every(isExcused);
      expect(gate({ checks }, policy, []).verdict === 'go').toBe(isClear);

      const everything = concernsIn(checks).map(({ id }) => id);
      const { verdict } = gate({ checks }, policy, everything);
      expect(verdict === 'refuse').toBe(findings.some(({ override }) => override === 'none'));
      if (!hasReason && findings.some(({ override }) => override === 'reason')) expect(verdict).not.toBe('go');
    }),
  );
});

test('an acknowledgement passes its own finding, and no other of that rule', () => {
  fc.assert(
    fc.property(anyFinding, anyFinding, (...pair) => {
      const [shown, found] = pair.map((each) => ({ ...each, rule: 'a', severity: 'error', override: undefined }));
      const checksOf = (finding) => [{ rule: 'a', title: 'A', findings: [finding], unchecked: [] }];
      const { verdict } = gate({ checks: checksOf(found) }, {}, [concernsIn(checksOf(shown))[0].id, 'a']);
      expect(verdict === 'go').toBe(JSON.stringify(shown) === JSON.stringify(found));
    }),
  );
});

test("an acknowledged gap passes a retry, and not the next hop's", () => {
  const blind = (reason) => ({
    checks: [
      {
        rule: 'manifests',
        title: '',
        outcome: 'not-checked',
        findings: [],
        notes: [],
        unchecked: [{ rule: 'manifests', reason }],
      },
    ],
  });
  const acknowledged = gate(blind('kettle.v1.1.0 timed out after 30 s.'), {}, []).concerns.map(({ id }) => id);
  expect(gate(blind('kettle.v1.1.0 timed out after 31 s.'), {}, acknowledged).verdict).toBe('go');
  expect(gate(blind('kettle.v1.2.0 timed out after 30 s.'), {}, acknowledged).verdict).toBe('ask');
});
