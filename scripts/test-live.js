import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { binOf, root } from './project.js';
import { ensureBuilt } from './setup.js';

/** @param {string} reason */
function stop(reason) {
  console.error(`${reason}\nThe live tests need real OLM, v0 and v1. docs/real-olm.md says how to start a lab.`);
  process.exit(2);
}

const lab = process.env.OLMSCOPE_LAB;
if (!lab) stop("OLMSCOPE_LAB is not set. Set it to a running lab's folder.");
// That script runs a command in the lab's own network, so these tests can reach no other cluster.
const inside = path.resolve(lab, 'inside');
/** @param {string[]} args */
const answers = (...args) => spawnSync(inside, ['kubectl', '--request-timeout=20s', 'get', ...args]).status === 0;
if (!answers('subscriptions')) stop(`No lab answers in ${lab}.`);
if (!answers('clusterextensions')) stop(`The lab in ${lab} has no OLM v1.`);

ensureBuilt();
const vitest = [binOf('vitest'), 'run', '--root', root, '--project', 'live', '--reporter=verbose'];
process.exitCode =
  spawnSync(inside, [process.execPath, ...vitest, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;
