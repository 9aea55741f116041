import { unknown } from '@/lib/base/check/fact';
import { listOf } from '@/lib/base/text/words';
import { manifestCheck } from '../facts';

export default manifestCheck({
  rule: 'not-checked',
  title: 'Not checked',
  about:
    'A template or a kustomization was not rendered, or a field is a placeholder such as `${CHANNEL}` or `<path:…>`.',
  severity: 'warning',
  advice: 'Check the rendered manifests instead.',
  *run({ object, file, placeholders = [] }) {
    if (placeholders.length === 0) return;
    const what = placeholders.length > 1 ? 'are placeholders that have' : 'is a placeholder that has';
    const named = `${object.kind} ${object.metadata.name}`;
    yield unknown(
      `${file}: ${named} was checked only in part, because its ${listOf(placeholders)} ${what} no value here.`,
    );
  },
});
