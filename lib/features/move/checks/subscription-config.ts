import { listOf } from '@/lib/base/text/words';
import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'subscription-config',
  title: 'Subscription has a config',
  about: 'Its Subscription has a `config`, which a ClusterExtension cannot express.',
  severity: 'error',
  advice: 'Remove the config if the operator can do without it, or keep it under OLM v0.',
  *run({ operator: { subscription } }) {
    const keys = Object.entries(subscription?.spec?.config ?? {}).flatMap(([key, value]) =>
      Object.keys(value ?? {}).length > 0 ? key : [],
    );
    if (keys.length > 0)
      yield `Its Subscription's config sets ${listOf(keys)}, which a ClusterExtension cannot express without an experimental feature gate.`;
  },
});
