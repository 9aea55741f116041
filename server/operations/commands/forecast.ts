import * as z from 'zod';
import { formatReports, reportOf } from '@/lib/features/forecast/report';
import { namespaceModel, namespaceModels } from '@/lib/state/namespace-model';
import { whyNotEmpty } from '@/server/features/operators/readable';
import { command } from '../command';

const plan = z.array(z.object({ package: z.string(), bundle: z.string(), channel: z.string(), catalog: z.string() }));

export default command({
  input: z.object({}),
  reply: z.object({
    namespaces: z.array(
      z.object({
        namespace: z.string(),
        outcome: z.string(),
        steps: z.array(plan),
        alternatives: z.array(plan).optional(),
        explanation: z.string().optional(),
      }),
    ),
  }),
  async run(caller, { namespace }) {
    const session = await caller.session({ packages: 'none' });
    const state = await session.state({ withCatalogs: true });
    const unreadable = await whyNotEmpty(session, state, namespace);
    if (unreadable) throw unreadable;
    const models = namespace ? [namespaceModel(state, namespace)] : namespaceModels(state);
    const namespaces = models.filter(({ subscriptions }) => subscriptions.length > 0).map(reportOf);
    const isBlind = namespaces.length > 0 && namespaces.every(({ outcome }) => outcome === 'unknown');
    return {
      reply: { namespaces },
      text: () => formatReports(namespaces),
      fails: namespaces.some(({ outcome }) => outcome === 'conflict'),
      incomplete: isBlind ? `No namespace could be forecast. ${namespaces[0]!.explanation}` : undefined,
    };
  },
});
