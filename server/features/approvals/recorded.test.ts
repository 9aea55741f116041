import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { affectsOf } from '@/lib/features/approvals/report';
import { failuresIn, notCheckedIn, rulesIn } from '@/lib/preflight/review';
import { waitingPlans } from '@/lib/state/plan';
import { readRecords } from '@/server/changes/read-history';
import { preflightPlan } from '@/server/preflight/preflight';
import { editRecording, openRecording, openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';

const expectedOf = (story) =>
  JSON.parse(readFileSync(sharedPath('recordings', story, 'cluster.expected.json'), 'utf8'));

describe.skipIf(lacksShared())('the plans that real OLM wrote', () => {
  test.each(['knots', 'troubled'])('in %s are predicted to do what they then did', async (story) => {
    const session = await openTestSession({ snapshot: sharedPath('recordings', story, 'cluster.json') });
    const state = await session.state();
    for (const [namespace, expected] of Object.entries(expectedOf(story))) {
      const reviews = await Promise.all(
        waitingPlans(state, namespace).map((plan) => preflightPlan(session, state, plan)),
      );
      const checks = reviews.flatMap((review) => review.checks);
      const failures = [expected.willFail ?? []].flat();
      expect(rulesIn(failuresIn(checks)), namespace).toEqual(expected.liveOnly ? [] : failures);
      if (expected.liveOnly) expect(rulesIn(notCheckedIn(checks)), namespace).toEqual(failures);
      expect(affectsOf(checks).affects, namespace).toEqual(
        expected.sharedWith
          ? [{ namespace: expected.sharedWith, reason: expect.stringContaining('drops spec.zone') }]
          : [],
      );
    }
  });

  test('show in History as a first install and then an upgrade', async () => {
    const session = await openRecording('walkthrough/3-upgraded.json');
    await session.state({ withCatalogs: true });
    const { records } = await readRecords(session, { package: 'grafana-operator' });
    expect(records.map(({ from, to }) => [from, to])).toEqual([
      [undefined, '5.22.2'],
      ['5.22.2', '5.24.0'],
    ]);
  });

  test('show a first install as one, though its bundle replaces another and no startingCSV names it', async () => {
    const recording = await editRecording('walkthrough/3-upgraded.json');
    delete recording.find('Subscription', 'operators').spec.startingCSV;
    const { records } = await readRecords(recording.open(), { package: 'grafana-operator' });
    expect([records[0].from, records[0].to]).toEqual([undefined, '5.22.2']);
  });
});
