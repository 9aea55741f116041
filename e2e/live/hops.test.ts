import { chromium, expect } from '@playwright/test';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { findChromium } from '../../scripts/tools.js';
import {
  addNamespace,
  create,
  eventually,
  find,
  installByHand,
  openApp,
  running,
  serveCatalog,
  unique,
  waitingPlan,
} from './lab';

const [catalog, v0, v1, lane] = [unique('hops'), unique('hop'), unique('leap'), unique('lane')];
const READ_NODES = { clusterRules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }] };
const versions = { '1.0.0': {}, '1.1.0': READ_NODES, '1.2.0': { ...READ_NODES, selectorKey: 'renamed' } };
const channels = { stable: ['1.0.0'], fast: ['1.1.0', { name: '1.2.0', skipRange: '<1.2.0' }] };
const PATIENCE = { timeout: 180_000 };
let app, browser;

beforeAll(async () => {
  await serveCatalog(catalog, [...[v0, v1].map((name) => ({ name, versions })), { name: lane, versions, channels }], {
    v1: true,
  });
  app = await openApp(['--pull']);
  browser = await chromium.launch({ executablePath: findChromium(chromium.executablePath()) });
});
afterAll(() => Promise.all([browser?.close(), app?.stop()]));

async function approveFromThePicture(route) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1400 } });
  page.setDefaultTimeout(PATIENCE.timeout);
  await page.goto(app.url(route));
  const waiting = page.getByRole('button', { name: '1.1.0 waits for approval' });
  await expect(waiting).toContainText('1 new cluster permission', PATIENCE);
  await expect(page.getByRole('button', { name: 'hop from 1.0.0 to 1.1.0: 1 new permission' })).toBeVisible(PATIENCE);
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/live-${route.length}.png` });
  await waiting.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Approve', exact: true }).click();
  return page;
}

async function expectNextToFail(page) {
  await page.getByRole('button', { name: 'Close dialog' }).click();
  await expect(page.getByRole('button', { name: 'hop from 1.1.0 to 1.2.0: will fail' })).toBeVisible(PATIENCE);
}

describe.concurrent('the hop that waits is reviewed and approved on the graph', () => {
  it('under OLM v0', async () => {
    const name = `${v0}-operator`;
    await addNamespace(v0);
    await installByHand(v0, catalog, name, `${name}.v1.0.0`);
    await waitingPlan(v0, `${name}.v1.1.0`);
    const page = await approveFromThePicture(`/catalog/olm/${catalog}/${name}`);
    await running(v0, `${name}.v1.1.0`);
    await expectNextToFail(page);
  });

  it('under OLM v1', async () => {
    const packageName = `${v1}-operator`;
    const selector = { matchLabels: { 'olm.operatorframework.io/metadata.name': catalog } };
    await addNamespace(v1, 'none');
    await create(
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'installer', namespace: v1 } },
      {
        ...{
          apiVersion: 'rbac.authorization.k8s.io/v1',
          kind: 'ClusterRoleBinding',
          metadata: { name: `${v1}-installer` },
        },
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
        subjects: [{ kind: 'ServiceAccount', name: 'installer', namespace: v1 }],
      },
      {
        ...{ apiVersion: 'olm.operatorframework.io/v1', kind: 'ClusterExtension', metadata: { name: v1 } },
        spec: {
          namespace: v1,
          serviceAccount: { name: 'installer' },
          source: { sourceType: 'Catalog', catalog: { packageName, version: '1.0.0', selector } },
        },
      },
    );
    const runs = (version) =>
      eventually(version, async () => (await find('clusterextension', v1)).status?.install?.bundle.version === version);
    await runs('1.0.0');
    const page = await approveFromThePicture(`/catalog/olmscope-v1/${catalog}/${packageName}`);
    await runs('1.1.0');
    await expectNextToFail(page);
  });
});

it('a switch from a cell of Channels makes OLM plan the hop that the cell promised', async () => {
  const name = `${lane}-operator`;
  await addNamespace(lane);
  await installByHand(lane, catalog, name, `${name}.v1.0.0`, { channel: 'stable' });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE.timeout);
  await page.goto(app.url(`/catalog/olm/${catalog}/${name}?view=channels`));
  await page.getByRole('option', { name: '1.0.0 can switch to fast: 1 hop to the head' }).click();
  await expect(page.getByText('1.0.0 reaches 1.2.0, the head of fast, in 1 hop.')).toBeVisible(PATIENCE);
  await page.getByRole('button', { name: `Switch ${lane} to fast` }).click();
  await page.getByRole('button', { name: 'Apply', exact: true }).click();
  await waitingPlan(lane, `${name}.v1.2.0`);
  const { spec } = await find('subscription', name, lane);
  expect(spec).toMatchObject({ channel: 'fast', installPlanApproval: 'Manual', source: catalog });
});
