import { describe, expect, it } from 'vitest';
import { openRecording } from '@/server/testing/sessions';
import { lacksShared } from '@/server/testing/shared';
import { listOperators } from './installed';

const LATER = Date.parse('2027-01-01T00:00:00Z');

async function statesOf(file, options = {}) {
  const state = await (await openRecording(file, options)).state({ withCatalogs: true });
  const states = {};
  for (const row of listOperators(state, LATER))
    (states[row.state.kind] ??= []).push(row.namespace.replace('team-', ''));
  return Object.fromEntries(Object.entries(states).map(([kind, namespaces]) => [kind, namespaces.join(' ')]));
}

describe.skipIf(lacksShared())('the state of each recorded operator', () => {
  it.each([
    ['1-install-waiting', { kind: 'waiting', version: undefined, incoming: '5.22.2' }],
    ['2-upgrade-waiting', { kind: 'waiting', version: '5.22.2', incoming: '5.24.0' }],
    ['3-upgraded', { kind: 'at-head', version: '5.24.0', incoming: undefined }],
    ['4-uninstalled', undefined],
  ])('follows the walkthrough, with copies folded: %s', async (file, expected) => {
    const state = await (await openRecording(`walkthrough/${file}.json`)).state({ withCatalogs: true });
    const rows = listOperators(state, LATER).filter(({ name }) => name !== 'packageserver');
    expect(rows.map(({ state: { kind }, version, incoming }) => ({ kind, version, incoming }))).toEqual(
      expected ? [expected] : [],
    );
  });

  it('tells the troubles apart', async () => {
    expect(await statesOf('troubled/cluster.json')).toEqual({
      failed: '06 07 16 18 20 22 25 36',
      stuck: '05 08 09 10 11 12 13 14 15 24 26 33 34',
      waiting: '03 04 17 19 21 23 30 30 31 32',
      'dead-end': '27 28',
      unmanaged: 'olm 12',
      'at-head': '01 02 02 02 04 08 29 35',
    });
  });

  it('ignores the conditions and plans that repairs left behind', async () => {
    expect(await statesOf('troubled/after-repairs.json')).toMatchObject({
      failed: '25 36',
      'at-head': '01 02 02 02 04 05 06 07 08 12 14 18 20 22 26 29 30 30 33 34 35',
    });
  });

  it('claims no dead end without the edges', async () => {
    const states = await statesOf('troubled/cluster.json', { withCatalogs: false });
    expect([states['dead-end'], states.running]).toEqual([undefined, '27 28']);
  });

  it('lists an all-namespaces operator in a namespace that it watches', async () => {
    const state = await (await openRecording('walkthrough/3-upgraded.json')).state();
    expect(listOperators(state, LATER, 'trainee-1').map(({ name }) => name)).toEqual(['grafana-operator']);
  });
});
