import type { Deployment } from '@/lib/base/kube/builtin';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { bundleManifestCheck } from '../manifest-check';

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const CONTAINER_NAME = new RegExp(`^(?=.{1,63}$)${LABEL}$`);
const OBJECT_NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(?:\\.${LABEL})*$`);

export default bundleManifestCheck({
  rule: 'invalid-deployment',
  title: 'Invalid Deployment',
  about:
    "The API server refuses one of the CSV's Deployments on every cluster, for its name, its selector or its containers.",
  severity: 'warning',
  advice: 'Correct it under spec.install.spec.deployments.',
  *alone({ csv }) {
    for (const { name = '', spec } of csv.spec?.install?.spec?.deployments ?? []) {
      for (const fault of faultsIn(name, spec))
        yield { summary: `The API server refuses the Deployment "${name}": ${fault}.` };
    }
  },
});

/** The part of Kubernetes' `ValidateDeployment` that authors meet. */
function* faultsIn(name: string, spec: Deployment['spec']): Generator<string> {
  if (!OBJECT_NAME.test(name)) yield 'its name may hold only lower-case letters, digits, and inner dashes and dots';
  const { selector, template } = spec ?? {};
  if (Object.keys(selector?.matchLabels ?? {}).length + (selector?.matchExpressions?.length ?? 0) === 0)
    yield 'it has no selector';
  else if (!matchesSelector(selector!, template?.metadata?.labels))
    yield 'its selector does not match the labels of its Pods';

  const { containers = [], initContainers = [] } = template?.spec ?? {};
  if (containers.length === 0) yield 'it has no container';
  const names = new Set<string>();
  for (const { name: container = '', image } of [...containers, ...initContainers]) {
    if (!CONTAINER_NAME.test(container)) yield `the container name "${container}" is not a DNS label`;
    else if (names.has(container)) yield `two containers are named ${container}`;
    if (!image) yield `the container ${container} has no image`;
    names.add(container);
  }
}
