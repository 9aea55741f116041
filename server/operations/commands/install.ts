import * as z from 'zod';
import { valueAt } from '@/lib/base/documents/paths';
import type { Change } from '@/lib/changes/change';
import { planWaits } from '@/lib/changes/expectation';
import { checks } from '@/lib/features/install/checks';
import { INSTALL_MODES } from '@/lib/features/install/request';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { buildInstall } from '@/server/engines/engines';
import { actInput, actOnChange, actReply } from '../act';
import { command } from '../command';
import { flag, toggle } from '../fields';

export default command({
  example: 'olmscope install --package etcd -n databases --approval Manual --version 0.9.2',
  input: actInput.extend({
    olm: flag('<olm>', 'which OLM installs it (default: v0, where that offers it)', {
      schema: z.enum(['v0', 'v1']).optional(),
    }),
    fromCatalog: flag('<name>', 'the CatalogSource or ClusterCatalog, where several offer the package'),
    channel: flag('<name>', 'the channel to follow'),
    version: flag('<version>', 'the version to start at; under OLM v1 also a range'),
    approval: flag('<mode>', 'OLM v0: who approves its plans', { schema: z.enum(['Automatic', 'Manual']).optional() }),
    mode: flag('<mode>', 'OLM v0: which namespaces it watches', { schema: z.enum(INSTALL_MODES).optional() }),
    targets: flag('<names>', 'OLM v0: those namespaces, separated by commas'),
    account: flag('<name>', 'OLM v1: an installer account that exists, in place of a new one'),
    adopt: toggle('OLM v1: take over objects that an earlier install left'),
  }),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: [...new Set([...checks.map(({ rule }) => rule), ...BUNDLE_RULES])],
  async run(caller, input) {
    const {
      package: name,
      namespace,
      olm,
      fromCatalog: catalog,
      channel,
      version,
      approval,
      mode,
      targets,
      account,
      adopt,
    } = input;
    // The install may be what creates the namespace.
    const session = await caller.session({ follows: true, needsNamespace: false });
    if (namespace) session.addNamespace(namespace);
    const order = { package: name, namespace, olm, catalog, channel, version, approval, mode, targets, account, adopt };
    return actOnChange(caller, session, input, async () => untilApproval(await buildInstall(session, order)));
  },
});

/** A page follows a Manual install past its approval. This command is done once the plan waits for `approve`. */
function untilApproval(change: Change): Change {
  const isManual = change.steps.some(
    (step) => step.action === 'create' && valueAt(step.object, ['spec', 'installPlanApproval']) === 'Manual',
  );
  const expected = change.expected?.map((each) =>
    isManual && each.kind === 'operator-runs' ? planWaits(each.namespace, each.csv) : each,
  );
  return { ...change, expected };
}
