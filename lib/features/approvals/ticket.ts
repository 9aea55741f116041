import { markdownCode as code, markdownTable, markdownText as text } from '@/lib/base/text/markdown';
import { countOf } from '@/lib/base/text/words';
import { DANGERS } from '@/lib/preflight/dangers';
import { describeLoss, lossesIn } from '@/lib/preflight/data-loss';
import { rowsOf } from '@/lib/preflight/grant-rows';
import type { BundleReview } from '@/lib/preflight/judge';
import type { PermissionChange } from '@/lib/preflight/permissions';
import { abridgeFields, describeFieldChange, describeImpact, describeVersions, labelOf } from '@/lib/preflight/words';
import type { RouteReview } from './route-review';
import { describeWayBack } from './way-back';

/** Paragraphs, lists and tables, each as its lines. */
type Block = string[];

const WORST_FIRST = ['fails', 'not-checked', 'passes'];

const bullets = (items: string[]): Block => items.map((item) => `- ${item}`);
const section = (title: string, blocks: Block[], empty?: string): Block[] => {
  const body = blocks.some((block) => block.length > 0) ? blocks : empty && [[empty]];
  return body ? [[`## ${title}`], ...body] : [];
};

/** A change ticket in Markdown, complete for a reviewer who has no access to the cluster. */
export function ticketOf(review: RouteReview): string {
  const { cluster, namespace, from, to, headline, hops, net, wayBack } = review;
  const title = to
    ? `${from ? 'Upgrade' : 'Install'} ${review.package} ${from ? `from ${from} to` : 'at'} ${to}`
    : review.package;
  const blocks: Block[] = [
    [`# ${text(title)}`],
    bullets([
      namespace
        ? `**Where:** namespace ${code(namespace)} of ${code(cluster ?? 'the cluster')}`
        : '**Where:** this review is of the catalog alone, and no cluster was read',
      `**Route:** ${countOf(hops.length, 'hop')}, each an InstallPlan of its own`,
      `**Summary:** ${text(headline.text)}`,
      ...(headline.notChecked.length > 0 ? [`**Not checked:** ${text(headline.notChecked.join(', '))}`] : []),
      ...review.notes.map((note) => `**Note:** ${text(note)}`),
    ]),
    ...section('Hops', [
      markdownTable(
        ['Version', 'What it does'],
        hops.map((hop) => [
          code(hop.version),
          text(hop.unread ? `Its manifests could not be read. ${hop.unread}` : hop.headline.text),
        ]),
      ),
    ]),
    ...section('Data that is lost', [
      bullets(
        hops.flatMap(({ version, bundles }) =>
          lossesIn(bundles.flatMap(({ checks }) => checks)).map(
            (loss) => `At ${code(version)}: ${text(describeLoss(loss))}`,
          ),
        ),
      ),
    ]),
    ...section('Harm to other namespaces', [
      bullets(review.affects.map((each) => `${code(each.namespace)}: ${text(each.reason)}`)),
      bullets(review.affectsNotChecked.map((reason) => `Not checked: ${text(reason)}`)),
    ]),
    ...(net ? netSections(net, review) : []),
    ...section('The way back', [
      wayBack ? [`OLM cannot downgrade. ${text(describeWayBack(wayBack))}`] : [],
      bullets([...(wayBack?.reasons ?? []), ...(wayBack?.losses ?? [])].map(text)),
    ]),
  ];
  return blocks.flatMap((block) => (block.length > 0 ? block.join('\n') : [])).join('\n\n');
}

function netSections({ checks, permissions, crds, workloads, unread }: BundleReview, review: RouteReview): Block[] {
  const dangers = [...new Set([...permissions.gained, ...review.passing].flatMap((grant) => grant.dangers))];
  const gap: Block = unread ? [`Not checked: ${text(unread)}`] : [];
  return [
    ...section('Predictions', [
      markdownTable(
        ['Check', 'Result', 'Why'],
        WORST_FIRST.flatMap((outcome) =>
          checks
            .filter((check) => check.outcome === outcome)
            .map((check) => [
              code(check.cause),
              outcome === 'fails' ? `**${labelOf(check)}**` : labelOf(check),
              text(check.messages.join(' ')),
            ]),
        ),
      ),
    ]),
    ...section(
      'Permissions',
      [
        markdownTable(
          ['Change', 'Verbs', 'Resources', 'Where', 'For', 'Risk', 'Hop'],
          [
            ...grantRows('Gained', permissions.gained),
            ...grantRows('Held only on the way', review.passing),
            ...grantRows('Lost', permissions.lost),
          ],
        ),
        bullets([
          ...dangers.map((danger) => `**${danger}:** ${DANGERS[danger]}`),
          ...permissions.notChecked.map((reason) => `Not checked: ${text(reason)}`),
        ]),
      ],
      'No permission changes.',
    ),
    ...section('CRDs', [crds.flatMap(crdLines), gap], 'No CRD changes.'),
    ...section(
      'Images and workloads',
      [
        workloads.known
          ? markdownTable(
              ['What', 'Before', 'After', 'Hop'],
              workloads.value.map(({ topic, name, before, after, hop }) => [
                `${topic} ${name && code(name)}`.trim(),
                ...[before, after, hop].map((value) => (value ? code(value) : 'none')),
              ]),
            )
          : [`Not checked: ${text(workloads.reason)}`],
        gap,
      ],
      'No image or workload changes.',
    ),
    ...section(
      'Dependencies',
      [
        markdownTable(
          ['Package', 'Why', 'From', 'To', 'Hop'],
          review.companions.map((each) => [
            code(each.package),
            each.isNew ? 'It is installed with the operator' : 'It is upgraded by the same plan',
            ...[each.from, each.to, each.hop].map((value) => (value ? code(value) : 'none')),
          ]),
        ),
      ],
      review.namespace
        ? 'The route moves no other operator.'
        : 'Only a cluster can say which other operators the route moves.',
    ),
  ];
}

function grantRows(change: string, grants: PermissionChange[]): string[][] {
  return rowsOf(grants).map(({ verbs, resources, group, resourceNames, where, holder, dangers, hop }) => [
    change,
    code(verbs.join(', ')),
    `${code(resources.join(', '))}${group ? ` in ${code(group)}` : ''}${resourceNames ? `, only ${code(resourceNames.join(', '))}` : ''}`,
    text(where),
    text(holder),
    change === 'Lost' ? '' : dangers.join(', '),
    code(hop ?? 'unknown'),
  ]);
}

function crdLines(crd: BundleReview['crds'][0]): string[] {
  if (crd.change === 'unchanged') return [];
  const change = crd.change === 'not-checked' ? 'is not checked' : `is ${crd.change} at ${code(crd.hop ?? '')}`;
  const versions = describeVersions(crd);
  const { fields, rest } = abridgeFields(crd);
  return [
    `- ${code(crd.name)} ${change}. ${text([versions && `It ${versions}.`, describeImpact(crd)].filter(Boolean).join(' '))}`,
    ...fields.map(
      (field) =>
        `  - ${code(`${field.version} ${field.path}`)} at ${code(field.hop ?? '')}: ${text(describeFieldChange(field))}`,
    ),
    ...(rest ? [`  - ${rest}`] : []),
  ];
}
