import * as z from 'zod';
import { findingOf } from '@/lib/base/check/check';
import { bySeverity, isError, tally, type Finding } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { code, heading, markdown, paragraph, table } from '@/lib/base/text/markdown';
import { countOf, listOf } from '@/lib/base/text/words';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import { briefTicketOf } from '@/lib/features/approvals/ticket';
import { checkManifests, type PinsCheck } from '@/lib/features/pins/check';
import { checks } from '@/lib/features/pins/checks';
import notChecked from '@/lib/features/pins/checks/not-checked';
import { ofKind, type Declared } from '@/lib/features/pins/manifests';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { gatherManifestFacts } from '@/server/features/pins/manifest-facts';
import { readRepository } from '@/server/features/pins/read-repository';
import { nameOfInput } from '@/server/sources/read-text';
import { command } from '../command';
import { fileOperands, findingReply, flag, formatFlag, toggle } from '../fields';
import { reviewRaisedPins } from './review-raised-pins';

const OPERATOR_KINDS = ['Subscription', 'ClusterExtension'];

const pinReply = findingReply.extend({
  namespace: z.string().nullable(),
  subscription: z.string().nullable(),
  kind: z.string().optional(),
  file: z.string(),
  message: z.string(),
});

const routeReply = z.object({
  namespace: z.string().nullable(),
  package: z.string(),
  from: z.string().nullable(),
  hops: z.array(z.string()),
  verdict: z.string(),
  wayBack: z.string().nullable(),
});

export default command({
  example: 'olmscope pins check overlays/prod --catalog olm/operators=./catalog',
  input: z.object({
    paths: fileOperands('<path...>', 'files, folders or kustomizations, or - for standard input'),
    allowRemote: toggle("let kustomize fetch a kustomization's remote bases and files", { isLocal: true }),
    globalNamespace: flag(
      '<name>',
      'with no cluster, whose catalogs all namespaces see (default: olm and openshift-marketplace)',
    ),
    format: formatFlag(['text', 'markdown'], "markdown gives a pull request's comment", { conflicts: ['json'] }),
  }),
  reply: z.object({
    findings: z.array(pinReply),
    unchecked: z.array(z.object({ rule: z.string(), reason: z.string() })),
    routes: z.array(routeReply),
  }),
  namesCatalogs: true,
  uncheckedRules: [...new Set([...checks.map(({ rule }) => rule), ...BUNDLE_RULES, 'unknown-route'])],
  async run(caller, { paths, namespace, allowRemote, globalNamespace, format }) {
    const hasCluster = caller.namesCluster;
    const flags = caller.namedCatalogs();
    if (!hasCluster && flags.length === 0) {
      throw new Failure(
        'invalid',
        'Name the catalogs with --catalog or --cluster-catalog, or a cluster with --kubeconfig, --context or --snapshot.',
      );
    }
    if ([...paths, ...flags.map(({ location }) => location)].filter((path) => path === '-').length > 1)
      throw new Failure('invalid', 'Standard input can be read only once.');
    const repository = await readRepository(paths, { allowRemote });
    const sets = repository.sets.map((set) => set.flatMap((each) => placedIn(each, namespace)));
    const unread = (['failed', 'skipped'] as const).flatMap((kind) =>
      repository[kind].map(({ file, reason }): PinsCheck['unchecked'][number] => {
        return { rule: notChecked.rule, reason, subject: { file }, ...(kind === 'failed' && { severity: 'error' }) };
      }),
    );
    const counts = OPERATOR_KINDS.flatMap((kind) => {
      const { length } = ofKind(sets.flat(), kind);
      return length > 0 ? countOf(length, kind) : [];
    });
    if (counts.length === 0) {
      const where = `${listOf(paths.map(nameOfInput))}${namespace ? `, for namespace ${namespace}` : ''}`;
      const incomplete = `Nothing was checked: no Subscription or ClusterExtension was found in ${where}.`;
      if (unread.length === 0) throw new Failure('invalid', incomplete);
      const reply = { findings: unread.map(asFinding).map(toReply), unchecked: unread, routes: [] };
      return { reply, notes: unread.map(({ reason }) => reason), incomplete };
    }

    // The manifests may be the ones that create the namespace.
    const session = await caller.session({ catalogsSuffice: true, needsNamespace: false });
    const supplied = flags.map(({ id }) => id).filter((id) => id.namespace !== CLUSTER_CATALOG_NAMESPACE);
    const target = { supplied, hasCluster, globalNamespace, isWhole: unread.length === 0 };
    const facts = await gatherManifestFacts(session, sets, target);
    const [checked, raised] = [checkManifests(facts), await reviewRaisedPins(session, facts)];
    const found = [...checked.findings, ...raised.findings].sort(bySeverity);
    const unchecked = [...checked.unchecked, ...raised.unchecked, ...unread];
    const findings = [...found, ...unchecked.map(asFinding)].map(toReply);
    const routes = raised.reviews.map(toRouteReply);
    const summary = `${listOf(counts)}: ${tally(findings)}.`;
    return {
      reply: { findings, unchecked, routes },
      text: () =>
        format === 'markdown' ? commentOf(summary, findings, raised.reviews).split('\n') : findings.map(lineOf),
      notes: [
        ...routes.map((route) => `${route.package} ${route.from} → ${route.hops.at(-1)}: ${route.verdict}.`),
        summary,
      ],
      fails: found.some(isError),
      unchecked,
    };
  },
});

/** Gives a namespaced object its namespace, and leaves out what belongs to another than `only`. */
function placedIn(declared: Declared, only: string | undefined): Declared[] {
  const { object } = declared;
  if (object.kind === 'Namespace' || object.kind === 'ClusterCatalog') return [declared];
  const isExtension = object.kind === 'ClusterExtension';
  const namespace =
    (isExtension ? (object.spec as { namespace?: string }) : object.metadata).namespace || only || 'default';
  if (only && namespace !== only) return [];
  return [isExtension ? declared : { ...declared, object: { ...object, metadata: { ...object.metadata, namespace } } }];
}

/** A program that reads only the findings must see each gap too. */
function asFinding({ rule, reason, subject, isOutOfReach, severity }: PinsCheck['unchecked'][number]): Finding {
  const advice = rule === notChecked.rule ? undefined : 'Supply what is lacking, to have it checked.';
  return findingOf(notChecked, { subject, summary: reason, advice, severity: isOutOfReach ? 'info' : severity });
}

function toReply(finding: Finding): z.infer<typeof pinReply> {
  const { rule, summary, advice, subject } = finding;
  const { namespace = null, name = null, kind, file = '' } = subject;
  return {
    ...finding,
    ...{ namespace, subscription: OPERATOR_KINDS.includes(kind ?? '') ? name : null, kind, file },
    message: rule === notChecked.rule ? summary : `${summary} ${advice}`,
  };
}

function lineOf({ severity, rule, namespace, subscription, kind, file, message }: z.infer<typeof pinReply>): string {
  if (!kind) return `${severity} ${rule}: ${message}`;
  const what =
    kind === 'Subscription' ? `${namespace}/${subscription}` : subscription ? `${kind}/${subscription}` : kind;
  return `${severity} ${rule} ${what}: ${message} (${file})`;
}

function toRouteReply(review: RouteReview): z.infer<typeof routeReply> {
  const { namespace = null, from = null, hops, headline, wayBack } = review;
  return {
    ...{ namespace, package: review.package, from, hops: hops.map(({ version }) => version) },
    ...{ verdict: headline.text, wayBack: wayBack?.verdict ?? null },
  };
}

function commentOf(summary: string, findings: z.infer<typeof pinReply>[], reviews: RouteReview[]): string {
  const rows = findings.map(({ severity, rule, subscription, file, message }) => [
    severity,
    code(rule),
    [subscription, subscription && file && ' in ', file && code(file)],
    message,
  ]);
  return markdown(
    heading(1, 'Operator pins'),
    paragraph(summary),
    table(['Severity', 'Rule', 'Where', 'Finding'], rows),
    reviews.map(briefTicketOf),
  );
}
