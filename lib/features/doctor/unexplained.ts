import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { isCatalogReady } from '@/lib/state/catalogs';
import { isKnown } from '@/lib/state/collection';
import { missingModes, targetsOf } from '@/lib/state/install-modes';
import { unmetRequirements, unsettledCsvs } from './csv-status';
import { isAccountedFor, type CommonFacts, type OlmController, type OlmNamespaceFacts } from './facts';
import { planFailures, type PlanFailure } from './plan-failure';
import { currentErrors } from './resolution';
import { warningsOn } from './workloads';

// What is left once the checks that know a cause have run, and the help that can be given without one.

const MAX_EVENTS = 3;
const MAX_LOG_LINES = 5;
const MAX_LINE_LENGTH = 600;

export function unexplainedPlans(facts: OlmNamespaceFacts): PlanFailure[] {
  return planFailures(facts).filter(({ id }) => !isAccountedFor(facts, id));
}

export function unexplainedCsvs(facts: OlmNamespaceFacts): ClusterServiceVersion[] {
  return unsettledCsvs(facts).filter((csv) => !isAccountedFor(facts, idOf(csv)));
}

/** Resolution errors that stand, and that no finding quotes. Those about a catalog are judged for the whole cluster. */
export function unexplainedErrors(facts: OlmNamespaceFacts): { message: string; culprit: Subscription }[] {
  return currentErrors(facts).flatMap(({ message, claims, carriers }) => {
    if (facts.found.some(({ evidence }) => evidence.some(({ raw }) => raw === message))) return [];
    if (
      claims.some(
        (claim) =>
          claim.kind === 'catalog-error' ||
          (claim.kind === 'unreferenced-csv' && isOldHalfOfUpgrade(facts, claim.name)),
      )
    )
      return [];
    const named = carriers.filter(({ metadata }) => claims.some(({ name }) => name === metadata.name));
    const suspects = named.length > 0 ? named : carriers;
    const culprit =
      suspects.find(({ spec }) => message.includes(`package ${JSON.stringify(spec?.name)}`)) ??
      suspects.find(({ status }) => !status?.installedCSV) ??
      suspects[0]!;
    return { message, culprit };
  });
}

/** While both CSVs exist OLM counts the old one as unreferenced. Without the CSVs, that cannot be told from an orphan. */
function isOldHalfOfUpgrade({ state, namespace, csvs, subscribersOf }: OlmNamespaceFacts, name: string): boolean {
  return (
    !isKnown(state.csvs, namespace) || csvs.some((csv) => csv.metadata.name === name && subscribersOf(csv).length > 0)
  );
}

const NO_KINDS =
  /^(bundle|version|package|channel|catalog|namespace|user|resource|group|field|value|key|revision|post|get|put|patch|for|of|in|to|with|and|from|\w+ing)$/i;

/** The first object that a message of Kubernetes quotes, as in `configmaps "settings" not found`. */
export function objectNamedIn(message = ''): { kind: string; name: string } | undefined {
  for (const [, kind, name] of message.matchAll(/(?<![\w.])([A-Za-z]{2,63})(?:\.[\w.-]{1,253})? "([\w.:/-]{1,253})"/g))
    if (!NO_KINDS.test(kind!)) return { kind: kind!, name: name! };
  return undefined;
}

interface Stuck {
  object: KubeObject;
  message?: string;
  since?: string;
  controller: OlmController;
}

/** All that can be said with no cause: sentences for the summary, and the Events and log lines that concern the object. */
export async function cluesTo(
  facts: CommonFacts,
  { object, message, since, controller }: Stuck,
): Promise<{ words: string; evidence: Evidence[] }> {
  const named = objectNamedIn(message);
  const { name, namespace } = object.metadata;
  const age = facts.clock.ageOf(since);
  const searching = { ...facts, read: facts.search };
  const [own, others, log] = await Promise.all([
    warningsOn(searching, object),
    named && named.name !== name ? warningsOn(searching, { metadata: { name: named.name, namespace } }) : [],
    facts.log(controller),
  ]);
  const events = [...new Map([...own, ...others].map((event) => [event.message, event])).values()]
    .filter((event) => event.message !== message)
    .slice(0, MAX_EVENTS)
    .map(({ involvedObject: about, reason, message: raw }): Evidence => ({
      object: { kind: about?.kind ?? object.kind, namespace: about?.namespace ?? namespace, name: about?.name ?? name },
      note: `Event ${reason ?? 'with no reason'}`,
      raw,
    }));
  const lines = log.known ? linesAbout(log.value.lines, object) : [];
  const logged: Evidence = log.known
    ? {
        object: log.value.pod,
        note: lines.length > 0 ? 'What its log says of this' : 'The end of its log has no error about this',
        raw: lines.join('\n') || undefined,
      }
    : evidenceOn(object, `The log of ${controller} could not be read`, log.reason);
  return {
    words: [named && ` The message names ${named.kind} ${named.name}.`, age && ` It has been so for at least ${age}.`]
      .filter(Boolean)
      .join(''),
    evidence: [...events, logged],
  };
}

/** The last different errors that name the object. OLM resolves a namespace as one, and logs that by the namespace alone. */
function linesAbout(lines: string[], { kind, metadata: { name, namespace } }: KubeObject): string[] {
  const wanted = [namespace, kind !== 'Subscription' && name].filter((word) => typeof word === 'string');
  const byText = new Map<string, string>();
  for (const line of lines) {
    const words = new Set(line.split(/[^\w.-]+/));
    if (!/error|warn|fail|^[EW]\d{4} /i.test(line) || !wanted.every((word) => words.has(word))) continue;
    const text = line.replace(/\b(id|reconcileID)"?[=:]\S+|\d+/g, '');
    byText.delete(text);
    byText.set(text, line.slice(0, MAX_LINE_LENGTH));
  }
  return [...byText.values()].slice(-MAX_LOG_LINES);
}

// A cause is ruled out only where the objects that would show it could be read.

type Excluded = string | false | undefined;

function ruledOut({ state, namespace, groups }: OlmNamespaceFacts, object: ObjectId, causes: Excluded[]): Evidence {
  const hasSoundGroup =
    isKnown(state.operatorGroups, namespace) && groups.length === 1 && Boolean(targetsOf(groups[0]!)?.length);
  const sure = [hasSoundGroup && 'a missing or second OperatorGroup, or one with no targets', ...causes].filter(
    (cause) => typeof cause === 'string',
  );
  return {
    object,
    note: sure.length > 0 ? `Ruled out: ${listOf(sure, Infinity)}` : 'Too little could be read to rule anything out',
  };
}

export function ruledOutForResolution(facts: OlmNamespaceFacts, object: ObjectId): Evidence {
  const { catalogSources, forecast } = facts.model;
  return ruledOut(facts, object, [
    catalogSources.length > 0 && catalogSources.every(isCatalogReady) && 'a catalog that is down',
    !['unknown', 'conflict'].includes(forecast.outcome) && 'a wrong name, a missing dependency or a conflict',
  ]);
}

export function ruledOutForPlan(facts: OlmNamespaceFacts, object: ObjectId, message: string): Evidence {
  return ruledOut(facts, object, [
    message !== '' &&
      "by the message, a CRD's stored versions, schema or conversion, a missing right, and a refused or unsupported step",
  ]);
}

export function ruledOutForCsv(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Evidence {
  const { state, namespace, groups, plans } = facts;
  const targets = groups.length === 1 ? targetsOf(groups[0]!) : undefined;
  return ruledOut(facts, idOf(csv), [
    targets && missingModes(csv.spec?.installModes, targets, namespace).length === 0 && 'an unsupported install mode',
    Boolean(csv.status?.requirementStatus?.length) && unmetRequirements(csv).length === 0 && 'an unmet requirement',
    isKnown(state.installPlans, namespace) &&
      plans.every(({ status }) => status?.phase !== 'Failed') &&
      'a failed plan',
  ]);
}
