import { unknown } from '@/lib/base/check/fact';
import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'no-destination',
  title: 'OLM v1 cannot install this version',
  about: 'The cluster lacks OLM v1, or no ClusterCatalog offers the very version that runs.',
  severity: 'error',
  advice: 'Add a ClusterCatalog that has it, or first upgrade to a version that one has.',
  run: ({ destination }) =>
    'obstacle' in destination ? [destination.obstacle] : 'gap' in destination ? [unknown(destination.gap)] : [],
});
