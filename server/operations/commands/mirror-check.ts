import * as z from 'zod';
import { findingOf, type Unchecked } from '@/lib/base/check/check';
import { isError, tally, type Finding } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import { checkImageSet, describeMirror } from '@/lib/features/mirror/check';
import { checks } from '@/lib/features/mirror/checks';
import notChecked from '@/lib/features/mirror/checks/not-checked';
import { parseImageSet } from '@/lib/features/mirror/image-set';
import { extensionGapIn, followersIn, readSources } from '@/server/features/mirror/plan';
import { stateWithEveryCatalog } from '@/server/session/every-operator';
import { FILES_NAMESPACE } from '@/server/session/supplied-catalogs';
import { nameOfInput, readText } from '@/server/sources/read-text';
import { command } from '../command';
import { fileOperand, findingReply } from '../fields';

const mirrorReply = findingReply.extend({
  package: z.string().nullable(),
  channel: z.string().nullable(),
  message: z.string(),
  namespace: z.string().optional(),
  subscription: z.string().optional(),
});

export default command({
  example: 'olmscope mirror check imageset.yaml --catalog ./catalog --context production',
  input: z.object({ file: fileOperand('<file>', 'the ImageSetConfiguration, or - for standard input') }),
  reply: z.object({
    findings: z.array(mirrorReply),
    unchecked: z.array(z.object({ rule: z.string(), reason: z.string() })),
  }),
  namesCatalogs: true,
  uncheckedRules: checks.map(({ rule }) => rule),
  async run(caller, { file, namespace }) {
    const named = caller.namedCatalogs();
    if (named.length === 0)
      throw new Failure('invalid', 'Name the whole catalog that the image set filters, with --catalog.');
    if (file === '-' && named.some(({ location }) => location === '-'))
      throw new Failure('invalid', 'Standard input can be read only once.');
    const imageSet = parseImageSet(await readText(file), file === '-' ? 'Standard input' : nameOfInput(file));
    const session = await caller.session({ catalogsSuffice: true });
    // One that was given with no name is none of the cluster's, and stands for its packages in any.
    const sources = (await readSources(session, named)).map((source, at) =>
      named[at]!.id.namespace === FILES_NAMESPACE ? { ...source, key: undefined } : source,
    );
    const state = session.info.kind === 'catalogs' ? undefined : await stateWithEveryCatalog(session);
    const followers = state && followersIn(state, namespace);
    const checked = checkImageSet(imageSet, { sources, ...followers, lint: lintCatalog });
    const { mirrors, followed } = checked;
    const reason = state && extensionGapIn(state);
    const unchecked = [...checked.unchecked, ...(reason ? [{ rule: notChecked.rule, reason }] : [])];
    const findings = [...checked.findings, ...unchecked.map(asFinding)].map(toReply);
    const scope = state
      ? `${countOf(followed, 'operator')} of the cluster checked`
      : 'No cluster was given, so no installed version was checked';
    return {
      reply: { findings, unchecked },
      text: () =>
        findings.map(
          ({ severity, rule, package: name, channel, message }) =>
            `${[severity, rule, name, channel && `(${channel})`].filter(Boolean).join(' ')}: ${message}`,
        ),
      notes: [...mirrors.map(describeMirror), `${tally(findings)}. ${scope}.`],
      fails: checked.findings.some(isError),
      unchecked,
    };
  },
});

/** A program that reads only the findings must see each gap too. */
function asFinding({ reason, isOutOfReach }: Unchecked): Finding {
  return findingOf(notChecked, { subject: {}, summary: reason, severity: isOutOfReach ? 'info' : undefined });
}

function toReply(finding: Finding): z.infer<typeof mirrorReply> {
  const { rule, summary, advice, subject } = finding;
  return {
    ...finding,
    ...{ package: subject.package ?? null, channel: subject.channel ?? null },
    ...(subject.kind && { namespace: subject.namespace, subscription: subject.name }),
    message: rule === notChecked.rule ? summary : `${summary} ${advice}`,
  };
}
