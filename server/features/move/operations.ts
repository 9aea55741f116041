import { namespacedName } from '@/lib/base/inputs';
import { change, read } from '@/server/session/operation';
import { buildMove, moveView } from './move';

export default [
  read({
    name: 'operator/move',
    about: 'Whether a v0 operator can move to OLM v1',
    input: namespacedName,
    run: moveView,
  }),
  change({
    name: 'changes/move-to-v1',
    about: 'Moves a v0 operator to OLM v1, or finishes such a move',
    input: namespacedName,
    run: buildMove,
  }),
];
