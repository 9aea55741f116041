import path from 'node:path';
import type { Command, Option } from 'commander';

/** The hidden command that shells call. Its name and its replies are those of Cobra, which kubectl expects. */
export const COMPLETE = '__complete';

export const findCommand = (parent: Command, name: string | undefined): Command | undefined =>
  parent.commands.find((command) => command.name() === name);

export const findOption = (command: Command, flag: string | undefined): Option | undefined =>
  command.options.find(({ long, short }) => flag !== undefined && (flag === long || flag === short));

/** Gives the program the name that it was called by, and returns the arguments for it to parse. */
export function readInvocation(program: Command, [, script = '', ...args]: string[]): string[] {
  const calledAs = path.basename(script);
  if (calledAs === 'kubectl-olmscope') program.name('kubectl olmscope');
  // The words to complete are half-typed flags, and must not be taken for this command's own.
  if (calledAs === 'kubectl_complete-olmscope') return [COMPLETE, '--', ...args];
  if (args[0] === COMPLETE) return [COMPLETE, '--', ...args.slice(1)];
  return commandFirst(program, args);
}

/** Flags may come before the command, as in kubectl. With no command at all, it is `serve`. */
function commandFirst(program: Command, args: string[]): string[] {
  if (/^(-h|--help|-V|--version)$/.test(args[0] ?? '')) return args;
  const serve = findCommand(program, 'serve')!;
  let start = 0;
  while (args[start]?.startsWith('-')) {
    const option = findOption(serve, args[start]);
    start += option?.variadic ? args.length : option?.required ? 2 : 1;
  }
  if (start >= args.length) return ['serve', ...args];
  let end = start + 1;
  for (let command = findCommand(program, args[start]); command && (command = findCommand(command, args[end]));) end++;
  return [...args.slice(start, end), ...args.slice(0, start), ...args.slice(end)];
}

/** Each command's code takes time to load. So these are only the ones that may run, or whose flags may show. */
export function neededCommands(names: string[], args: string[]): string[] {
  const words = args[0] === COMPLETE ? args.slice(2, -1) : args.slice(0, args[0] === 'help' ? 3 : 2);
  return names.filter((name) => name.split(' ').every((word) => words.includes(word)));
}
