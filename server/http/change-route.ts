import * as z from 'zod';
import type { ChangeEndpoint } from '@/lib/api/endpoint';
import { reasonText } from '@/lib/api/inputs';
import { Failure } from '@/lib/base/errors';
import type { Change } from '@/lib/changes/change';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import type { Session } from '@/server/session/session';
import { route, type RouteHandler } from './route';

/** A named change. The browser sends only its input: the steps are built here each time, and must match those shown. */
export function changeRoute<Schema extends z.ZodType>(
  endpoint: ChangeEndpoint<Schema>,
  build: (session: Session, input: z.output<Schema>) => Change | Promise<Change>,
): RouteHandler {
  const schema = z.object({
    mode: z.enum(['preview', 'dry-run', 'apply']),
    input: endpoint.input as z.ZodType,
    fingerprint: z.string().optional(),
    typed: z.string().optional(),
    reason: reasonText.optional(),
    ticket: reasonText.optional(),
    windowOverride: reasonText.optional(),
    holdOverride: reasonText.optional(),
  });
  return route({ ...endpoint, input: schema }, async (session, request) => {
    const { readOnlyReason } = session.info;
    if (request.mode !== 'preview' && readOnlyReason) throw new Failure('read-only', readOnlyReason);
    const change = await build(session, request.input as z.output<Schema>);
    const { mode } = request;
    return mode === 'preview' ? previewChange(session, change) : submitChange(session, change, { ...request, mode });
  });
}
