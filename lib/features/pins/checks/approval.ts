import { listOf } from '@/lib/base/text/words';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { parseWindows, windowTextOf } from '@/lib/state/window';
import { manifestCheck } from '../facts';
import { isPlaceholder } from '../manifests';

export default [
  manifestCheck({
    rule: 'not-manual',
    title: 'Pinned, but not Manual',
    about: `A Subscription has \`${ANNOTATIONS.pin}\` and Automatic approval.`,
    severity: 'error',
    advice: 'Set installPlanApproval to Manual.',
    *run({ subject, subscription }) {
      const object = subscription?.object;
      if (
        object &&
        pinOf(object) !== undefined &&
        !isManual(object) &&
        !isPlaceholder(object.spec?.installPlanApproval)
      )
        yield { subject, summary: 'OLM ignores a pin, and upgrades past it unless installPlanApproval is Manual.' };
    },
  }),
  manifestCheck({
    rule: 'invalid-window',
    title: 'Invalid maintenance window',
    about: 'The window of a Subscription or of its Namespace cannot be read, so it would never open.',
    severity: 'error',
    advice: 'Write it like Sat,Sun 02:00-06:00 Europe/Berlin.',
    *run({ subject, subscription, namespace }) {
      for (const object of subscription ? [subscription.object, namespace?.object] : []) {
        const text = object && windowTextOf(object);
        const parsed = text === undefined || isPlaceholder(text) ? undefined : parseWindows(text);
        if (!parsed || !('error' in parsed)) continue;
        const summary = `The maintenance window of ${object!.kind} ${object!.metadata.name} cannot be read, so it would never open. ${parsed.error}`;
        yield { subject, summary };
      }
    },
  }),
  manifestCheck({
    rule: 'shared-namespace',
    title: 'Pinned in a shared namespace',
    about: "One plan covers a namespace, so an operator that has reached its pin can block its neighbours' upgrades.",
    severity: 'warning',
    advice: 'Give each pinned operator a namespace of its own.',
    *run({ subject, subscription }) {
      if (!subscription || pinOf(subscription.object) === undefined) return;
      const { object, neighbours, undeclared } = subscription;
      const others = [...neighbours, ...undeclared].filter(({ spec }) => spec?.name !== object.spec?.name);
      if (others.length === 0) return;
      const names = listOf(others.map(({ metadata }) => metadata.name));
      const summary = `It shares its namespace with ${names}. One plan covers them all, so once it has reached its pin, a newer version of it blocks their upgrades.`;
      yield { subject, summary };
    },
  }),
];
