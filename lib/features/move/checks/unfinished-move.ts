import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'unfinished-move',
  title: 'Move to OLM v1 unfinished',
  about: 'The move of another operator in the namespace has stopped part of the way.',
  severity: 'error',
  advice: 'Finish that move first.',
  *run({ otherMove, unread }) {
    if (!otherMove.known) yield unread(otherMove.reason);
    else if (otherMove.value)
      yield `The move of ${otherMove.value} in this namespace is unfinished. Finish that first.`;
  },
});
