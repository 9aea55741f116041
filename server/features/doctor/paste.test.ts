import { expect, it } from 'vitest';
import { diagnosePaste } from './paste';

const SUBSCRIPTION = `apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: loom, namespace: weaving}
spec: {name: loom-operator, source: team, sourceNamespace: olm}
status:
  conditions:
  - type: ResolutionFailed
    status: "True"
    message: 'constraints not satisfiable: no operators found in package yarn-operator in the catalog
      referenced by subscription yarn, subscription yarn exists'
`;

it.each([
  ['as it is', SUBSCRIPTION],
  ['in a code fence', `\n\`\`\`yaml\n${SUBSCRIPTION}\`\`\`\n`],
  ['after its command', `[ann@bastion ~]$ oc get sub loom -o yaml\n${SUBSCRIPTION}`],
  [
    'in a fence with its command, from Windows',
    `\`\`\`\n$ kubectl get sub loom -o yaml\n${SUBSCRIPTION}\`\`\``.replaceAll('\n', '\r\n'),
  ],
  ['indented', SUBSCRIPTION.replace(/^/gm, '    ')],
])('a Subscription that is pasted %s names the neighbour at fault, and what to collect', async (_, text) => {
  expect(await diagnosePaste(text)).toMatchObject({
    findings: [{ rule: 'unknown-package', subject: { name: 'yarn' }, bystanders: [{ name: 'loom' }] }],
    excerpt: { collect: expect.stringContaining('kubectl get') },
  });
});

it.each([
  ['', 'holds no Kubernetes object'],
  ['Name: loom\nNamespace: weaving', '-o yaml'],
])('%j is refused, with the reason', async (text, reason) => {
  await expect(diagnosePaste(text)).rejects.toThrow(reason);
});

it("an object that is none of OLM's is not called healthy", async () => {
  const { blindSpot } = await diagnosePaste('{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}');
  expect(blindSpot?.kind).toBe('unreadable');
});
