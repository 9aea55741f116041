import { unknown } from '@/lib/base/check/fact';
import { installCheck, subjectOf } from '../install-check';

export default [
  installCheck({
    rule: 'dependency-conflict',
    title: 'Dependency conflict',
    about: 'With the new Subscription, OLM cannot resolve the namespace, never settles, or chooses by chance.',
    severity: 'error',
    advice: 'Choose another version or namespace, or add a catalog with what it requires.',
    appliesTo: ({ ahead }) => ahead !== undefined,
    *run({ draft, ahead }) {
      const { outcome, steps, conflicts, ending } = ahead!.forecast;
      const [subject, { namespace }] = [subjectOf(draft), draft];
      const isAtOnce = steps.length === 0;
      if (outcome === 'ambiguous' || outcome === 'endless') yield { subject, severity: 'warning', summary: ending };
      if (outcome === 'unknown') {
        const what = isAtOnce
          ? 'What OLM would install with it cannot be worked out, so its dependencies are not checked.'
          : 'What follows the install cannot be worked out.';
        yield unknown(`${what} ${ending}`);
      }
      for (const { message } of outcome === 'conflict' ? conflicts : []) {
        if (!isAtOnce) {
          const summary = `After the install, OLM would stop resolving in ${namespace}. ${message}`;
          yield { subject, severity: 'warning', summary };
        } else if (ahead!.without.conflicts.some((existing) => existing.message === message)) {
          const summary = `OLM installs nothing in ${namespace} until a conflict that is already there is resolved. ${message}`;
          yield { subject, summary, advice: 'Resolve that first, or choose another namespace.' };
        } else yield { subject, summary: `${message} That would block every install and upgrade in ${namespace}.` };
      }
    },
  }),
  installCheck({
    rule: 'held-back',
    title: 'Upgrade held back',
    about: 'With the new Subscription, an operator in the namespace stops short of its head.',
    severity: 'warning',
    advice: 'Give it a namespace of its own if that is not wanted.',
    appliesTo: ({ ahead }) => ahead !== undefined,
    run: ({ draft: { namespace }, ahead }) =>
      ahead!.forecast.blocked
        .filter(({ message, instead }) => !instead && !ahead!.without.blocked.some((hop) => hop.message === message))
        .map(({ subscription: name, message }) => ({
          subject: { kind: 'Subscription', namespace, name },
          summary: message,
        })),
  }),
];
