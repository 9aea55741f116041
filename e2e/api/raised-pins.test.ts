import { describe, expect, it } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { runCli, runJson } from '../support/app';
import { writeScratch } from '../support/files';

/** The sandbox's Subscription, as git has it once its pin is raised. */
function pinned(namespace, name, pin) {
  const spec = {
    name,
    source: 'curated-operators',
    sourceNamespace: 'olm',
    channel: 'stable',
    installPlanApproval: 'Manual',
  };
  const metadata = { namespace, name, annotations: { 'olmscope/pin': pin } };
  return writeScratch(
    `${name}.yaml`,
    toYaml({ apiVersion: 'operators.coreos.com/v1alpha1', kind: 'Subscription', metadata, spec }),
  );
}

describe('pins check reviews the route to a raised pin', () => {
  it('passes a harmless route, with each of its hops', async () => {
    expect(
      await runJson(['pins', 'check', pinned('delivery', 'sextant-operator', '1.2.0'), '--sandbox']),
    ).toMatchObject({
      code: 0,
      routes: [{ from: '1.0.0', hops: ['1.1.0', '1.2.0'], wayBack: 'works' }],
    });
  });

  it('fails one that OLM would fail on, and says so in the comment', async () => {
    const args = ['pins', 'check', pinned('billing', 'purser-operator', '2.0.0'), '--sandbox', '--format', 'markdown'];
    expect(await runCli(args)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /\| error +\| `crd-stored-version`.*## Upgrade purser-operator from \S+ to 2\.0\.0/s,
      ),
    });
  });

  it('reviews nothing for a pin at the installed version', async () => {
    expect(
      await runJson(['pins', 'check', pinned('delivery', 'sextant-operator', '1.0.0'), '--sandbox']),
    ).toMatchObject({
      code: 0,
      routes: [],
    });
  });
});
