import { InvalidArgumentError, Option, type Command as Commander } from 'commander';
import * as z from 'zod';
import { conclude, type Command, type CommonInput } from '@/server/operations/command';
import { fieldsOf, type CommandField } from '@/server/operations/fields';
import type { SourceOptions } from '@/server/session/open-source';
import { addSourceOptions } from './options';
import { printJson, printLines, printMessage } from './output';
import { Terminal } from './terminal';

/** Gives a command its help, its flags and its action. */
export function declareCommand(target: Commander, command: Command): void {
  const fields = fieldsOf(command.input);
  if (command.hasSource !== false) addSourceOptions(target);
  for (const [name, schema, field] of fields) {
    if (field.isOperand) target.argument(field.placeholder!, field.about);
    else target.addOption(optionOf(name, schema, field));
  }
  if (command.uncheckedRules) target.addOption(allowUncheckedOption(command.uncheckedRules));
  if (command.reply) target.option('--json', 'print one JSON value');
  if (command.example) target.addHelpText('after', `\nExample:\n  ${command.example}`);
  target.action(async () => {
    const operands = fields.filter(([, , { isOperand }]) => isOperand);
    const given = Object.fromEntries(operands.map(([name], index) => [name, target.processedArgs[index]]));
    process.exitCode = await runCommand(command, target.opts(), given);
  });
}

/** Runs a command, prints its answer, and resolves with the exit status. */
export async function runCommand(
  command: Command,
  flags: SourceOptions & CommonInput,
  operands: object = {},
): Promise<number> {
  const { namespace, json, allowUnchecked } = flags;
  const input = { ...command.input.parse({ ...flags, ...operands }), namespace, json, allowUnchecked };
  const terminal = new Terminal(flags);
  try {
    const answer = await command.run(terminal, input);
    const { status, incomplete, openRules, ...concluded } = conclude(answer, input, await terminal.failedReads());
    if (answer.standardJson) printJson(answer.standardJson);
    else if (answer.reply && (json || ('format' in input && input.format === 'json'))) printJson(concluded.json);
    else printLines(answer.text?.() ?? []);
    answer.notes?.forEach(printMessage);
    // After a failure, the report itself says which checks did not run.
    const said = status === 2 ? incomplete : incomplete.slice(openRules.length);
    said.forEach((sentence) => printMessage(sentence.startsWith('Not checked') ? sentence : `olmscope: ${sentence}`));
    if (status === 2 && openRules.length > 0) {
      const accepting = openRules.map((rule) => `--allow-unchecked ${rule}`).join(' ');
      printMessage(`olmscope: The review is incomplete. To accept that, give ${accepting}.`);
    }
    return status;
  } finally {
    terminal.close();
  }
}

/** Commander keeps the text as it was typed, once the field's schema has accepted it. */
function optionOf(
  name: string,
  schema: z.ZodType,
  { short, placeholder, about, conflicts = [] }: CommandField,
): Option {
  const long = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const { type, enum: choices, default: fallback } = z.toJSONSchema(schema, { io: 'input' });
  const option = new Option(
    [short && `${short},`, long, placeholder].filter(Boolean).join(' '),
    fallback === undefined || type === 'array' ? about : `${about} (default: ${fallback})`,
  );
  option.conflicts(conflicts).makeOptionMandatory(!schema.safeParse(undefined).success);
  if (choices) return option.choices(choices as string[]);
  if (!placeholder) return option;
  return option.argParser((text: string, earlier?: string | string[]) => {
    const value = type === 'array' ? [...(earlier ?? []), text] : text;
    const { error } = schema.safeParse(value);
    if (error) throw new InvalidArgumentError(error.issues[0]!.message);
    return value;
  });
}

function allowUncheckedOption(rules: readonly string[]): Option {
  const about = 'go on even if this check cannot run; may be repeated';
  return new Option('--allow-unchecked <rule>', about).argParser((text: string, earlier: string[] = []) => {
    const given = text.split(',').map((name) => name.trim());
    if (!given.every((name) => rules.includes(name)))
      throw new InvalidArgumentError(`The checks are ${rules.join(', ')}.`);
    return [...earlier, ...given];
  });
}
