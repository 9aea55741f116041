import { changeCheck } from '../change-check';

export const changeRefused = changeCheck({
  rule: 'change-refused',
  title: 'The change is refused',
  about: 'The change would fail, or would harm something that it does not name.',
  severity: 'error',
  advice: 'Remove the cause, and try again.',
  run: ({ change: { refusal } }) => (refusal ? [{ subject: {}, summary: refusal, isRefusal: true }] : []),
});

export default [
  changeRefused,
  changeCheck({
    rule: 'change-not-allowed',
    title: 'You may not make this change',
    about: 'You lack a right that one of its steps needs, or the source cannot be written to.',
    severity: 'error',
    advice: 'Run it on a live cluster, as someone who has the rights.',
    run: ({ permission }) => (permission.allowed ? [] : [{ subject: {}, summary: permission.reason, isRefusal: true }]),
  }),
];
