import { groupBy } from '@/lib/base/group-by';
import type { KubeEvent } from '@/lib/base/kube/builtin';
import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan } from '@/lib/base/kube/olm';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { compareText, countOf, listOf } from '@/lib/base/text/words';
import { isCopy } from '@/lib/state/csv';
import { conditionOf, progressFailure } from '@/lib/state/extensions';
import type { HistoryRecord } from '@/lib/state/history';
import { describeRecord } from '@/lib/state/history-entries';
import { csvsOf, subscriptionOfOperator, type Operator } from '@/lib/state/operator';
import { memberKey, type Member, type Part } from '@/lib/state/operator-objects/member';
import { PARTS } from '@/lib/state/operator-objects/parts';
import type { Move } from '@/lib/state/plan';

/** One thing that happened to an operator. */
export interface Moment {
  time: string;
  /** A user's name, OLM or Kubernetes. Absent where nothing says. */
  by?: string;
  what: string;
  why?: string;
  /** OLM's or Kubernetes' own words. */
  raw?: string;
  /** Its box on the map, and the object where that still exists. */
  part?: Part;
  object?: ObjectId;
  /** A `decision` is what an audit asks about, and a `detail` is how OLM carried one out. */
  kind: 'decision' | 'result' | 'trouble' | 'detail';
  note?: Pick<HistoryRecord, 'ticket' | 'reason' | 'acknowledged' | 'windowOverride' | 'holdOverride'>;
}

export interface TimelineSources {
  operator: Operator;
  /** Each of its plans, with all that the plan moves. */
  plans: { plan: InstallPlan; moves: Move[] }[];
  members: Member[];
  events: KubeEvent[];
  records: HistoryRecord[];
}

/** Times have whole seconds. Within one, causes come before their effects. */
const STAGES = [
  ...['decision', 'group', 'request', 'unpacking', 'plan', 'approval', 'Pending', 'objects', 'plan-ended'],
  ...['Replacing', 'InstallReady', 'Installing', 'deployment', 'replica-sets', 'pods', 'Succeeded', 'Failed'],
  ...['copies', 'Deleting', 'event'],
] as const;

type Stage = (typeof STAGES)[number];
type Draft = Omit<Moment, 'time'> & { time?: string; rank: number };

const rankOf = (stage: Stage): number => STAGES.indexOf(stage);
const secondOf = (time: string | undefined): number => Math.floor(Date.parse(time ?? '') / 1000);

/** Oldest first. */
export function timelineOf(sources: TimelineSources): Moment[] {
  const { operator, plans, members, records } = sources;
  const drafts = [
    ...records.map((record) => ofRecord(record, sources)),
    ...(operator.generation === 'v1' ? ofExtension(sources) : ofSubscription(sources)),
    ...plans.flatMap(({ plan, moves }) => ofPlan(plan, moves, operator)),
    ...csvsOf(operator).flatMap(ofCsv),
    ...ofMembers(members),
    ...ofEvents(sources),
  ];
  return drafts
    .filter((draft): draft is Draft & Moment => !Number.isNaN(secondOf(draft.time)))
    .sort((a, b) => secondOf(a.time) - secondOf(b.time) || a.rank - b.rank)
    .map(({ rank, ...moment }) => moment);
}

const OUTCOMES = { done: '', failed: ', which did not finish', uncertain: ', which was not seen to finish' };

function ofRecord(record: HistoryRecord, { operator, plans }: TimelineSources): Draft {
  const { time, by, action, via, outcome, ticket, reason, acknowledged, windowOverride, holdOverride } = record;
  const plan = plans.find((each) => each.plan.metadata.name === record.plan)?.plan;
  const request = operator.objects[0];
  const isAutomatic = via === 'automatic';
  return {
    time,
    rank: rankOf(action === 'approve' ? 'approval' : 'decision'),
    by: isAutomatic ? 'OLM' : by,
    what: describeRecord(record) + OUTCOMES[outcome],
    why: isAutomatic ? 'Approval is Automatic, so nobody was asked.' : undefined,
    kind: outcome === 'failed' ? 'trouble' : 'decision',
    note: { ticket, reason, acknowledged, windowOverride, holdOverride },
    ...(operator.generation === 'v1'
      ? { part: 'extension', object: request && idOf(request) }
      : record.plan
        ? { part: 'plan', object: plan && idOf(plan) }
        : { part: 'subscription', object: request && idOf(request) }),
  };
}

const SOMEONE = 'a person or a tool';
const RECORD_LEADS_BY_MS = 60_000;

/** An object does not say who made it. A change that olmscope recorded just before does. */
function makerOf({ metadata }: KubeObject, records: HistoryRecord[]): string {
  const lead = ({ time }: HistoryRecord): number =>
    Date.parse(metadata.creationTimestamp ?? '') + 1000 - Date.parse(time);
  const isMaking = ({ action }: HistoryRecord): boolean => ['install', 'migrate', 'go-back'].includes(action);
  return (
    records.findLast((each) => isMaking(each) && lead(each) >= 0 && lead(each) < RECORD_LEADS_BY_MS)?.by ?? SOMEONE
  );
}

function ofSubscription({ operator, records }: TimelineSources): Draft[] {
  const subscription = subscriptionOfOperator(operator);
  if (!subscription) return [];
  const { metadata, status } = subscription;
  const isGenerated = metadata.annotations?.['olm.generated-by'] !== undefined;
  const place = { part: 'subscription', object: idOf(subscription) } as const;
  const failures = {
    ResolutionFailed: 'Could not work out what to install',
    BundleUnpackFailed: 'Could not unpack the bundle',
  };
  return [
    {
      ...place,
      time: metadata.creationTimestamp,
      rank: rankOf('request'),
      by: isGenerated ? 'OLM' : makerOf(subscription, records),
      what: 'Created the Subscription',
      why: isGenerated
        ? 'Another operator requires this one.'
        : 'It asks OLM to install the package, and to keep it upgraded.',
      kind: isGenerated ? 'result' : 'decision',
    },
    // These conditions often have no time, and are then left to Problems.
    ...Object.entries(failures).flatMap(([type, what]): Draft[] => {
      const { lastTransitionTime: time, message: raw } =
        status?.conditions?.find((each) => each.type === type && each.status === 'True') ?? {};
      // While an upgrade has two CSVs, OLM reports that they conflict, and it may leave that behind.
      const isOfUpgrade = status?.installedCSV !== undefined && raw?.includes('@existing');
      return isOfUpgrade ? [] : [{ ...place, time, rank: rankOf('plan'), by: 'OLM', what, raw, kind: 'trouble' }];
    }),
  ];
}

function ofExtension({ operator, records }: TimelineSources): Draft[] {
  const extension = operator.objects[0] as ClusterExtension;
  const place = { part: 'extension', object: idOf(extension) } as const;
  const [installed, failure] = [conditionOf(extension, 'Installed'), progressFailure(extension)];
  return [
    {
      ...place,
      time: extension.metadata.creationTimestamp,
      rank: rankOf('request'),
      by: makerOf(extension, records),
      what: 'Created the ClusterExtension',
      why: 'It asks OLM v1 to run the package.',
      kind: 'decision',
    },
    {
      ...place,
      // The condition stays True through upgrades, so its time is that of the first install.
      time: installed?.status === 'True' ? installed.lastTransitionTime : undefined,
      rank: rankOf('Succeeded'),
      by: 'OLM',
      what: 'Finished the install',
      why: 'Every object of the bundle was applied. OLM v1 does not wait for the Pod.',
      kind: 'result',
    },
    {
      ...place,
      // Nor does Progressing change its time as it begins to fail, so this comes after all else.
      time: failure && [failure.lastTransitionTime, records.at(-1)?.time].sort((a, b) => secondOf(b) - secondOf(a))[0],
      rank: rankOf('event'),
      by: 'OLM',
      what: 'Cannot do what the ClusterExtension asks',
      why: 'OLM v1 does not say since when, so this may have begun later.',
      raw: failure?.message,
      kind: 'trouble',
    },
  ];
}

function ofPlan(plan: InstallPlan, moves: Move[], { name }: Operator): Draft[] {
  const own = moves.find(({ subscription }) => subscription === name) ?? moves[0];
  const [from, to] = [own?.from ?? own?.replaces, own?.to ?? own?.csv];
  const others = moves.filter((move) => move !== own).map((move) => move.package ?? move.csv);
  const ended = plan.status?.conditions?.find(({ type }) => type === 'Installed');
  const place = { part: 'plan', object: idOf(plan), by: 'OLM' } as const;
  const why = [
    from ? `The channel has an edge from ${from} to ${to}.` : 'The package was asked for, and was not installed.',
    others.length > 0 && `The same plan holds ${listOf(others)}.`,
    plan.spec?.approval === 'Manual' && 'It needs approval.',
  ];
  return [
    {
      ...place,
      time: plan.metadata.creationTimestamp,
      rank: rankOf('plan'),
      what: `Wrote a plan to ${from ? 'upgrade to' : 'install'} ${to}`,
      why: why.filter(Boolean).join(' '),
      kind: 'result',
    },
    {
      ...place,
      time: ended?.lastTransitionTime,
      rank: rankOf('plan-ended'),
      raw: ended?.message,
      ...(ended?.status === 'False'
        ? { what: `Could not finish the plan for ${to}`, kind: 'trouble' }
        : { what: `Finished the plan for ${to}`, why: 'Every object that it lists exists.', kind: 'detail' }),
    },
  ];
}

const PHASES: Record<string, (version: string) => Pick<Moment, 'what' | 'why' | 'kind'>> = {
  Pending: (version) => ({
    what: `Checked what the CSV of ${version} needs`,
    why: 'It is Pending until its CRDs and rights are there.',
    kind: 'detail',
  }),
  InstallReady: (version) => ({
    what: `Found all that ${version} needs`,
    why: 'Its CSV is InstallReady.',
    kind: 'detail',
  }),
  Installing: (version) => ({
    what: `Started ${version}`,
    why: 'Its CSV is Installing until the Deployment is ready.',
    kind: 'detail',
  }),
  Succeeded: (version) => ({
    what: `${version} runs`,
    why: 'Its Deployment is ready, so its CSV has Succeeded.',
    kind: 'result',
  }),
  Failed: (version) => ({ what: `${version} has failed`, kind: 'trouble' }),
  Replacing: (version) => ({
    what: `Began to replace ${version}`,
    why: 'A newer CSV is there. This one stays until that has Succeeded.',
    kind: 'detail',
  }),
  Deleting: (version) => ({
    what: `Removed the CSV of ${version}`,
    why: 'The newer one has Succeeded.',
    kind: 'detail',
  }),
};

type PhaseChange = { time?: string; phase?: string; reason?: string; message?: string };

/** A CSV can go round within a second, and then its own order stands. */
function ofPhases(changes: PhaseChange[], version: string, object?: ObjectId): Draft[] {
  const drafts: Draft[] = [];
  changes.forEach(({ time, phase = '', reason, message }, index) => {
    if (!Object.hasOwn(PHASES, phase) || phase === changes[index - 1]?.phase) return;
    const before = drafts.at(-1);
    const rank = Math.max(rankOf(phase as Stage), before && secondOf(before.time) === secondOf(time) ? before.rank : 0);
    const raw = phase === 'Failed' ? message : undefined;
    const born = index === 0 && reason === 'RequirementsUnknown' && { what: `Created the CSV of ${version}` };
    drafts.push({ time, rank, by: 'OLM', part: 'csv', object, raw, ...PHASES[phase]!(version), ...born });
  });
  return drafts;
}

function ofCsv(csv: ClusterServiceVersion): Draft[] {
  const version = csv.spec?.version ?? csv.metadata.name;
  const changes = (csv.status?.conditions ?? []).map((each) => ({
    ...each,
    time: each.lastUpdateTime ?? each.lastTransitionTime,
  }));
  return ofPhases(changes, version, idOf(csv)).map((draft) => (isCopy(csv) ? { ...draft, part: 'copies' } : draft));
}

/** These have moments of their own, or were there for others before. */
const TOLD_ELSEWHERE: Part[] = ['catalog', 'v1-catalog', 'subscription', 'extension', 'plan', 'csv'];

const MADE: Partial<Record<Part, [by: string, Stage]>> = {
  group: [SOMEONE, 'group'],
  'v1-installer': [SOMEONE, 'group'],
  operator: ['OLM', 'unpacking'],
  unpacking: ['OLM', 'unpacking'],
  deployment: ['OLM', 'deployment'],
  'v1-deployment': ['OLM', 'deployment'],
  'replica-sets': ['Kubernetes', 'replica-sets'],
  pods: ['Kubernetes', 'pods'],
  'v1-pods': ['Kubernetes', 'pods'],
  copies: ['OLM', 'copies'],
};

const TOGETHER_SECONDS = 10;
const HASH = /[\da-z]{20}/;

/** What one part gains within a few seconds is one moment. Copies keep coming with each new namespace, and are one. */
function ofMembers(members: Member[]): Draft[] {
  const timeOf = ({ object }: Member): string | undefined => object.metadata.creationTimestamp;
  const made = members
    .filter((member) => !TOLD_ELSEWHERE.includes(member.part) && timeOf(member))
    .sort((a, b) => secondOf(timeOf(a)) - secondOf(timeOf(b)));
  return [...groupBy(made, ({ part }) => part)].flatMap(([part, all]) => {
    const batches: Member[][] = [];
    for (const member of all) {
      const last = batches.at(-1);
      const isNear = last && secondOf(timeOf(member)) - secondOf(timeOf(last[0]!)) <= TOGETHER_SECONDS;
      if (last && (isNear || part === 'copies')) last.push(member);
      else batches.push([member]);
    }
    const [by, stage] = MADE[part] ?? ['OLM', 'objects'];
    return batches.map((batch): Draft => {
      const kinds = [...groupBy(batch, ({ object }) => object.kind)].map(([kind, { length }]) => countOf(length, kind));
      const { object } = batch[0]!;
      const isNamed = batch.length === 1 && !HASH.test(object.metadata.name);
      const named = isNamed ? `${object.kind} ${object.metadata.name}` : listOf(kinds);
      const told: Partial<Record<Part, string>> = {
        copies: `Copied the CSV into ${countOf(batch.length, 'namespace')}, from then on`,
        unpacking: 'Unpacked a bundle',
      };
      return {
        time: timeOf(batch[0]!),
        rank: rankOf(stage),
        by,
        what: told[part] ?? `Created ${named}`,
        why: PARTS[part].sentence,
        part,
        object: idOf(object),
        kind: 'detail',
      };
    });
  });
}

/** OLM reports each phase of a CSV as an Event, by its reason. Two phases share InstallSucceeded. */
function phaseOfEvent({ reason = '', message, type }: KubeEvent): string | undefined {
  if (reason === 'InstallSucceeded') return message?.startsWith('waiting') ? 'Installing' : 'Succeeded';
  const phases = new Map([
    ['RequirementsUnknown', 'Pending'],
    ['AllRequirementsMet', 'InstallReady'],
    ['BeingReplaced', 'Replacing'],
    ['Replaced', 'Deleting'],
  ]);
  return phases.get(reason) ?? (type === 'Warning' ? 'Failed' : undefined);
}

/** The warnings about its objects, and the phases of the CSVs that have gone. */
function ofEvents({ operator, plans, members, events }: TimelineSources): Draft[] {
  const timeOf = (event: KubeEvent): string | undefined =>
    event.firstTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp;
  // An Event's name ends in its time in hexadecimal nanoseconds.
  const suffixOf = ({ metadata: { name } }: KubeEvent): string => name.slice(name.lastIndexOf('.') + 1);
  const about = groupBy(
    events.toSorted((a, b) => secondOf(timeOf(a)) - secondOf(timeOf(b)) || compareText(suffixOf(a), suffixOf(b))),
    ({ involvedObject: { kind = '', namespace, name = '' } = {} }) => memberKey({ kind, namespace, name }),
  );
  const present = new Set(csvsOf(operator).map(({ metadata }) => metadata.name));
  const moves = plans.flatMap(({ moves }) => moves).filter(({ subscription }) => subscription === operator.name);
  const gone = new Map(moves.filter(({ csv }) => !present.has(csv)).map(({ csv, to }) => [csv, to ?? csv]));
  const phases = [...gone].flatMap(([name, version]) => {
    const own = about.get(memberKey({ kind: 'ClusterServiceVersion', namespace: operator.namespace, name })) ?? [];
    const changes = own.map((event) => ({ ...event, time: timeOf(event), phase: phaseOfEvent(event) }));
    return ofPhases(
      changes.filter(({ phase }) => phase),
      version,
    );
  });
  const warnings = members
    .filter(({ part }) => part !== 'csv')
    .flatMap(({ part, object }) =>
      (about.get(memberKey(idOf(object))) ?? [])
        .filter(({ type }) => type === 'Warning')
        .map((event): Draft => ({
          time: timeOf(event),
          rank: rankOf('event'),
          by: 'Kubernetes',
          what: `Warned about ${object.kind} ${object.metadata.name}${(event.count ?? 1) > 1 ? `, ${event.count} times` : ''}`,
          raw: [event.reason, event.message].filter(Boolean).join(': '),
          part,
          object: idOf(object),
          kind: 'trouble',
        })),
    );
  return [...phases, ...warnings];
}
