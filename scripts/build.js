import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { binOf, root } from './project.js';

const OUT = `${root}/dist/cli`;
const OLMSCOPE_BUILD = randomUUID();

rmSync(OUT, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { main: 'server/cli/main.ts', worker: 'server/http/workers/worker.ts' },
  outdir: OUT,
  bundle: true,
  // Each command loads only its own code, so `lint` never pays for the Kubernetes client.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Piscina starts its threads from a file of its own, which it finds beside itself.
  external: ['next', 'open', 'piscina'],
  define: {
    'process.env.OLMSCOPE_BASE_PATH': JSON.stringify(process.env.OLMSCOPE_BASE_PATH ?? ''),
    'process.env.OLMSCOPE_BUILD': JSON.stringify(OLMSCOPE_BUILD),
  },
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
chmodSync(`${OUT}/main.js`, 0o755);

// The script that `graph --format html` writes into its page.
await build({
  absWorkingDir: root,
  entryPoints: ['components/graph-page/main.ts'],
  outfile: `${OUT}/graph-page.js`,
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
  logLevel: 'warning',
});

if (!process.argv.includes('--cli-only')) {
  const env = { ...process.env, OLMSCOPE_BUILD, NEXT_TELEMETRY_DISABLED: '1' };
  execFileSync(process.execPath, [binOf('next'), 'build'], { cwd: root, env, stdio: ['ignore', 2, 2] });
}
