import { load, loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { COURSES, practiceOperator } from '@/lib/features/lab/courses';
import { operatorsFor } from '@/lib/features/lab/operators';
import { addressOf } from '@/lib/state/operator';
import { labOperands } from '@/server/features/operands/lab-operands';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { openTestSession } from '@/server/testing/sessions';
import { labFacts } from './lab';

async function classroom(scenes = []) {
  const sandbox = await startSandbox({ scenes, withV1: true, stepMs: 999_999 });
  const { cluster } = sandbox;
  const session = await openTestSession({ sandbox: true, sandboxAs: { context: 'class', start: async () => sandbox } });
  const settle = async () => {
    await sandbox.settle();
    await new Promise((resolve) => setTimeout(resolve));
    return session.state({ withCatalogs: true });
  };
  const write = (step) =>
    step.action === 'create'
      ? cluster.create(step.target.type, step.object)
      : step.action === 'patch'
        ? cluster.patch(step.target, step.patch)
        : cluster.delete(step.target);

  /** Does what each lesson's own kubectl lines say, and gives the answers that the cluster shows. */
  async function take(course, operator) {
    const address = { ...addressOf(operator), crd: operator.crd };
    const look = async () => (await settle(), labFacts(session, address, () => labOperands(session, address)));
    const answers = [];
    for (let index = 0; ; index++) {
      const facts = await look();
      const lesson = course.lessons(operator, facts)[index];
      if (!lesson) return answers;
      const { title, text, code, task, answer, options } = lesson;
      expect(text.split(/[.?] (?=[A-Z\d]|olmscope)/).length, title).toBeLessThanOrEqual(3);
      expect(code.command, title).toMatch(/^kubectl (?!.*(PLAN|NAME|undefined))/);
      expect(loadAll(code.yaml).length, title).toBeGreaterThan(0);
      expect(typeof answer, title).toBe(task ? 'function' : 'number');
      if (!task) continue;
      expect(answer(facts), `${title} is not answered before it is done`).toBeUndefined();
      for (const step of code.writes ?? []) await write(step);
      const manifest = code.writes ? undefined : load(code.yaml);
      if (manifest?.apiVersion)
        await cluster.create(typeOfCrd(await cluster.get({ type: RESOURCES.crds, name: operator.crd })), manifest);
      else if (manifest) {
        const type = Object.values(RESOURCES).find(({ kind }) => kind === manifest.kind);
        await cluster.delete({ type, namespace: operator.namespace, name: manifest.metadata.name });
      }
      await expect.poll(async () => answer(await look()), { message: title, timeout: 20_000 }).toBeDefined();
      answers.push(options[answer(await look())]);
    }
  }
  return { sandbox, settle, take };
}

const WHAT_OLM_DOES = {
  install: ['It writes a plan, and waits', 'The plan creates a CSV, and OLM makes a Deployment from that'],
  operands: ['The operator', 'The operator makes it again'],
  upgrade: ['The version of this plan, in place of the old one'],
  channels: ['1.1.1', '1.3.0', 'Nothing', '2.0.0'],
  dependencies: ['It plans both together', 'A Subscription that OLM makes for it'],
  repair: ['It keeps running', 'It upgrades nothing', 'Nothing'],
  uninstall: ['They stay'],
  v1: ['It upgrades at once'],
};

test.each(COURSES)('the lab $id can be done twice, by the commands that it shows', async (course) => {
  const { sandbox, take } = await classroom();
  for (let round = 0; round < 2; round++) {
    await sandbox.reset(course.id);
    expect(await take(course, practiceOperator(course))).toEqual(WHAT_OLM_DOES[course.id]);
  }
});

test('on a real cluster a lab offers what it can follow, and upgrades and uninstalls only its own', async () => {
  const { settle, take } = await classroom(['databases', 'operators', 'billing']);
  const offered = async (lab) => operatorsFor(lab, await settle());
  const course = (lab) => COURSES.find(({ id }) => id === lab);
  const packages = (await offered('install')).map((each) => each.package);
  // Installed, only for all namespaces, and with a single version.
  for (const unfit of ['tidepool', 'seal', 'gangway', 'buoy']) expect(packages).not.toContain(`${unfit}-operator`);
  expect([await offered('upgrade'), await offered('uninstall')]).toEqual([[], []]);

  for (const number of [1, 2]) {
    const lantern = (await offered('install')).find(({ title }) => title === 'Lantern');
    expect(lantern).toMatchObject({ namespace: `olmscope-lab-${number}`, version: '1.1.0' });
    expect(await take(course('install'), lantern)).toEqual(WHAT_OLM_DOES.install);
    for (const lab of ['upgrade', 'uninstall']) {
      const operators = await offered(lab);
      expect(operators.map(({ title }) => title)).toEqual(['Lantern']);
      expect(await take(course(lab), operators[0])).toEqual(WHAT_OLM_DOES[lab]);
    }
  }
});
