import * as z from 'zod';
import { namespacedName, objectName, reasonText } from '@/lib/base/inputs';
import { approve } from '@/server/gate/approve';
import { action, change, read } from '@/server/session/operation';
import { readBackup } from './backup';
import { buildGoBack, readGoBackOffer } from './go-back';
import { buildHold, buildRelease } from './hold';
import { countWaiting, readInbox, readPlanSummary } from './inbox';
import { readPlanReview } from './review';
import { readRouteReview } from './route-review';
import { readStepDetail } from './step-detail';

const count = z.coerce.number<number>().int().min(1);
const version = z.string().max(253);

export default [
  read({
    name: 'plans',
    about:
      'The plans and extensions that wait: all, a `page` of `limit`, or the first `limit` of those that are not held',
    input: z.object({ namespace: z.string().optional(), limit: count.optional(), page: count.optional() }),
    run: readInbox,
  }),
  read({
    name: 'plans/count',
    about: 'How many plans wait and are not held',
    input: z.object({ namespace: z.string().optional() }),
    run: countWaiting,
  }),
  read({
    name: 'plans/summary',
    about: "One plan, with its verdict. With the namespace `-`, the name is an extension's",
    input: namespacedName,
    run: readPlanSummary,
  }),
  read({
    name: 'plans/review',
    about:
      "The full review of a plan or, with the namespace `-`, of an extension's next version or its way `to` another",
    input: namespacedName.extend({ to: version.optional() }),
    run: readPlanReview,
  }),
  read({
    name: 'plans/step',
    about: 'What one step of a plan changes',
    input: namespacedName.extend({
      index: z.coerce.number().int().min(0),
      // It only gives each version of the plan an address of its own.
      fingerprint: z.string().optional(),
    }),
    run: (session, { namespace, name, index }) => readStepDetail(session, namespace, name, index),
  }),
  action({
    name: 'plans/approve',
    about: 'Approves a plan or, with the namespace `-`, takes an extension `to` a version, exactly as it was shown',
    input: namespacedName.extend({
      uid: z.string(),
      fingerprint: z.string(),
      to: version.optional(),
      reason: reasonText.optional(),
      ticket: reasonText.optional(),
      windowOverride: reasonText.optional(),
      acknowledged: z.array(z.string()).max(1000).optional(),
    }),
    async run(session, input) {
      const { review, metOutage, ...result } = await approve(session, input);
      return result;
    },
  }),
  read({
    name: 'plans/route-review',
    about: "The review of every hop on a Subscription's route or, with the namespace `-`, an extension's",
    input: namespacedName.extend({ to: objectName.optional(), channel: objectName.optional() }),
    run: readRouteReview,
  }),
  read({
    name: 'plans/backup',
    about: "An operator's Subscription or ClusterExtension, and its custom resources, as YAML",
    input: namespacedName,
    run: (session, { namespace, name }) => readBackup(session, namespace, name),
  }),
  read({
    name: 'plans/way-back',
    about: 'Whether an operator can go back to its previous version',
    input: namespacedName,
    run: (session, { namespace, name }) => readGoBackOffer(session, namespace, name),
  }),
  change({
    name: 'changes/go-back',
    about: 'Brings back the version from which an operator was last upgraded',
    input: namespacedName.extend({ csv: objectName }),
    run: buildGoBack,
  }),
  change({
    name: 'changes/hold',
    about: 'Puts a waiting plan on hold',
    input: namespacedName.extend({ uid: z.string(), reason: reasonText.min(1), at: z.iso.datetime() }),
    run: buildHold,
  }),
  change({
    name: 'changes/release',
    about: 'Ends a hold',
    input: namespacedName.extend({ uid: z.string() }),
    run: buildRelease,
  }),
];
