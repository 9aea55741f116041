import { packageCheck } from '../package-check';

export default packageCheck({
  rule: 'unused-bundle',
  title: 'Bundle in no channel',
  about: 'No channel has an entry for the bundle.',
  severity: 'error',
  advice: 'Add it to a channel, or remove it.',
  run({ pkg }) {
    const used = new Set<string>();
    for (const { entries } of pkg.channels) for (const { name } of entries) used.add(name);
    return pkg.bundles
      .filter(({ name }) => !used.has(name))
      .map(({ name }) => ({ bundle: name, summary: `No channel holds ${name}.`, isAbsence: true }));
  },
});
