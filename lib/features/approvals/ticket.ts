import {
  bullets,
  code,
  heading,
  item,
  markdown,
  paragraph,
  section,
  strong,
  table,
  type Block,
  type Inline,
} from '@/lib/base/text/markdown';
import { countOf, listOf, sayOnce } from '@/lib/base/text/words';
import { DANGERS } from '@/lib/preflight/dangers';
import { describeLoss, lossesIn } from '@/lib/preflight/data-loss';
import { rowsOf } from '@/lib/preflight/grant-rows';
import { describeHarm, harmsIn, notCheckedIn, reasonsNotChecked, type BundleReview } from '@/lib/preflight/review';
import type { PermissionChange } from '@/lib/preflight/permissions';
import {
  abridgeFields,
  describeChanges,
  describeFieldChange,
  describeImpact,
  describeVersions,
} from '@/lib/preflight/words';
import type { RouteReview } from './route-review';
import { describeWayBack } from './way-back';

const MAX_REASONS = 10;

const labelled = (label: string, ...content: Inline[]): Inline => [strong(`${label}:`), ' ', content];
const codeOrNone = (value: string | undefined): Inline => (value ? code(value) : 'none');

/** A change ticket in Markdown, complete for a reviewer who has no access to the cluster. */
export function ticketOf(review: RouteReview): string {
  const { hops, net, wayBack } = review;
  return markdown(
    heading(1, titleOf(review)),
    overviewOf(review),
    section(
      'Hops',
      table(
        ['Version', 'What it does'],
        hops.map((hop) => [code(hop.version), hop.unread ? 'Its manifests could not be read.' : hop.headline.text]),
      ),
    ),
    section(
      'Data that is lost',
      bullets(
        hops.flatMap(({ version, bundles }) =>
          lossesIn(bundles).map((loss) => ['At ', code(version), `: ${describeLoss(loss)}`]),
        ),
      ),
    ),
    section('Harm to other namespaces', bullets(harmsIn(net?.checks ?? []).map(describeHarm))),
    net && netSections(net, review),
    section('The way back', [
      wayBack && paragraph(`OLM cannot downgrade. ${describeWayBack(wayBack)}`),
      bullets([...(wayBack?.reasons ?? []), ...(wayBack?.losses ?? [])]),
    ]),
  );
}

/** The head of the ticket and its way back, for a comment that holds several routes. */
export function briefTicketOf(review: RouteReview): Block {
  const { wayBack } = review;
  return section(titleOf(review), [overviewOf(review), wayBack && paragraph(describeWayBack(wayBack))]);
}

function titleOf({ package: name, from, to }: RouteReview): string {
  return to ? `${from ? 'Upgrade' : 'Install'} ${name} ${from ? `from ${from} to` : 'at'} ${to}` : name;
}

function overviewOf(review: RouteReview): Block {
  const { cluster, namespace, headline, hops, net } = review;
  return bullets([
    namespace
      ? labelled('Where', 'namespace ', code(namespace), ' of ', code(cluster ?? 'the cluster'))
      : labelled('Where', 'this review is of the catalog alone, and no cluster was read'),
    labelled(
      'Route',
      countOf(hops.length, 'hop'),
      hops.length > 1 && (review.extension ? ', all under one approval' : ', each an InstallPlan of its own'),
    ),
    labelled('Verdict', headline.sentence),
    net && labelled('Changes', describeChanges([net]).join(' ')),
    ...review.notes.map((note) => labelled('Note', note)),
  ]);
}

function netSections({ checks, permissions, crds, workloads, unread }: BundleReview, review: RouteReview): Block {
  const dangers = [...new Set([...permissions.gained, ...review.passing].flatMap((grant) => grant.dangers))];
  const gap = unread && paragraph('Not checked, since some manifests were not read.');
  const [blind, reasons] = [notCheckedIn(checks), sayOnce(reasonsNotChecked(checks))];
  const passed = checks.filter(({ outcome }) => outcome === 'passes');
  const found = checks.flatMap(({ title, rule, findings }) =>
    findings.flatMap(({ harms, summary, advice }) =>
      harms || rule === 'data-loss' ? [] : [[strong(title), summary, advice]],
    ),
  );
  return [
    section('Checks', [
      table(['Found', 'Why', 'What to do'], found),
      paragraph(`${countOf(passed.length, 'check')} passed.`),
    ]),
    section('Not checked', [
      blind.length > 0 &&
        paragraph(
          `Not ruled out: ${listOf(
            blind.map(({ title }) => title),
            Infinity,
          )}.`,
        ),
      bullets([
        ...reasons.slice(0, MAX_REASONS),
        reasons.length > MAX_REASONS && `There are ${reasons.length - MAX_REASONS} more reasons.`,
      ]),
    ]),
    section(
      'Permissions',
      [
        table(
          ['Change', 'Verbs', 'Resources', 'Where', 'For', 'Risk', 'Hop'],
          [
            ...grantRows('Gained', permissions.gained),
            ...grantRows('Held only on the way', review.passing),
            ...grantRows('Lost', permissions.lost),
          ],
        ),
        bullets([
          ...dangers.map((danger) => labelled(danger, DANGERS[danger])),
          permissions.notChecked.length > 0 && 'Not checked in full, so there may be more.',
        ]),
      ],
      'No permission changes.',
    ),
    section(
      'CRDs',
      [bullets(crds.filter(({ change }) => change !== 'unchanged').map(crdItem)), gap],
      'No CRD changes.',
    ),
    section(
      'Images and workloads',
      [
        workloads.known
          ? table(
              ['What', 'Before', 'After', 'Hop'],
              workloads.value.map(({ topic, name, before, after, hop }) => [
                [`${topic} `, code(name)],
                ...[before, after, hop].map(codeOrNone),
              ]),
            )
          : !gap && paragraph('Not checked.'),
        gap,
      ],
      'No image or workload changes.',
    ),
    section(
      'Dependencies',
      table(
        ['Package', 'Why', 'From', 'To', 'Hop'],
        review.companions.map((each) => [
          code(each.package),
          each.isNew ? 'It is installed with the operator' : 'It is upgraded by the same plan',
          ...[each.from, each.to, each.hop].map(codeOrNone),
        ]),
      ),
      review.namespace
        ? 'The route moves no other operator.'
        : 'Only a cluster can say which other operators the route moves.',
    ),
  ];
}

function grantRows(change: string, grants: PermissionChange[]): Inline[][] {
  return rowsOf(grants).map(({ verbs, resources, group, resourceNames, where, holder, dangers, hop }) => [
    change,
    code(verbs.join(', ')),
    [
      code(resources.join(', ')),
      group && [' in ', code(group)],
      resourceNames && [', only ', code(resourceNames.join(', '))],
    ],
    where,
    holder,
    change !== 'Lost' && dangers.join(', '),
    code(hop ?? 'unknown'),
  ]);
}

function crdItem(crd: BundleReview['crds'][0]): ReturnType<typeof item> {
  const change = crd.change === 'not-checked' ? ' is not checked' : [` is ${crd.change} at `, code(crd.hop ?? '')];
  const versions = describeVersions(crd);
  const { fields, rest } = abridgeFields(crd);
  return item(
    [code(crd.name), change, '. ', versions && `It ${versions}. `, describeImpact(crd)],
    bullets([
      ...fields.map((field) => [
        code(`${field.version} ${field.path}`),
        ' at ',
        code(field.hop ?? ''),
        `: ${describeFieldChange(field)}`,
      ]),
      rest,
    ]),
  );
}
