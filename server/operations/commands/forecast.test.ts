import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { reportOf } from '@/lib/features/forecast/report';
import { namespaceModel } from '@/lib/state/namespace-model';
import { openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';

const linesOf = (plan) =>
  plan.map(({ package: name, bundle, channel, catalog }) => [name, bundle, channel, catalog].join(' ')).sort();
const comparable = ({ namespace, outcome, steps, alternatives = [] }) => ({
  namespace,
  outcome,
  steps: steps.map(linesOf),
  alternatives: alternatives.map(linesOf).sort(),
});

describe.skipIf(lacksShared())("the forecast agrees with OLM's resolver", () => {
  it.each([
    ['invented', 399, []],
    ['community', 65, [`olm/main=${sharedPath('catalogs/community-large')}`]],
  ])('on the %s namespaces', { timeout: 180_000 }, async (name, count, catalog) => {
    const session = await openTestSession({ snapshot: sharedPath('namespaces', name), catalog });
    const state = await session.state({ withCatalogs: true });
    const answers = readFileSync(sharedPath('answers', `${name}.forecast.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const reports = answers.map((answer) => {
      const report = reportOf(namespaceModel(state, answer.namespace));
      const isCut = answer.outcome === 'not-followed' && report.steps.length >= answer.steps.length;
      return isCut ? { ...answer, steps: report.steps.slice(0, answer.steps.length) } : report;
    });
    expect(answers).toHaveLength(count);
    expect(reports.map(comparable)).toEqual(answers.map(comparable));
  });
});
