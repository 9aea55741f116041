import { listOf } from '@/lib/base/text/words';
import { bundleCheck, fails, passes } from '../upgrade-check';
import { describeConflict } from '../v1/ownership';

const MAX_NAMED = 8;

export default bundleCheck({
  rule: 'ownership-conflict',
  title: 'Object has another owner',
  about: 'An object of the bundle exists already, and the extension did not make it.',
  severity: 'error',
  advice: 'Remove the other owner. An object that nothing owns can be adopted.',
  appliesTo: ({ bundle }) => bundle.extension?.conflicts !== undefined,
  run: ({ bundle }) => {
    const { found, gap } = bundle.extension!.conflicts!;
    const names = found.map(({ object }) => `${object.kind} ${object.metadata.name}`);
    const brief = `it did not make ${listOf(names, 2)}`;
    return [
      ...found.slice(0, MAX_NAMED).map((conflict) => {
        const { kind, metadata } = conflict.object;
        return fails(brief, describeConflict(conflict), { kind, name: metadata.name });
      }),
      ...(found.length > MAX_NAMED ? [fails(brief, `There are ${found.length - MAX_NAMED} more.`)] : []),
      gap ?? passes('Nothing else has made an object of the bundle.'),
    ];
  },
});
