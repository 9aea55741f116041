import type { Found } from '@/lib/base/check/check';
import type { ChangePreview, Objection } from '../change';
import { changeCheck, type ChangeFinding } from '../change-check';

const objectionsOf =
  (wanted: Objection['kind']) =>
  ({ objections }: ChangePreview): Found<ChangeFinding>[] =>
    objections.flatMap(({ kind, message }) =>
      kind === wanted ? { subject: {}, summary: message, needsReason: true } : [],
    );

export default [
  changeCheck({
    rule: 'window',
    title: 'Outside its maintenance window',
    about:
      'The change stops or restarts an operator whose [window](changes.md#windows-and-holds) is shut, or cannot be read.',
    severity: 'error',
    advice: 'Wait for the window, or override it with a reason.',
    run: objectionsOf('window'),
  }),
  changeCheck({
    rule: 'held',
    title: 'On hold',
    about: 'The change stops or restarts an operator that someone holds.',
    severity: 'error',
    advice: 'Release the hold, or override it with a reason.',
    run: objectionsOf('hold'),
  }),
];
