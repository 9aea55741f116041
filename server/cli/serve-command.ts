import { InvalidArgumentError, type Command } from 'commander';
import { port } from '@/server/operations/fields';
import { addSourceOptions } from './options';

const DEFAULT_PORT = 7750;

function parsePort(text: string): number {
  const { data, error } = port.safeParse(text);
  if (error) throw new InvalidArgumentError(error.issues[0]!.message);
  return data;
}

export function addServeCommand(program: Command): void {
  addSourceOptions(program.command('serve'))
    .description('serve the dashboard (the default command)')
    .option('--port <number>', 'port to listen on; 0 picks a free one', parsePort, DEFAULT_PORT)
    .option('--host <address>', 'address to listen on; any but loopback needs --shared', '127.0.0.1')
    .option('--fleet <cluster...>', 'more clusters for the Fleet screen: snapshots, or context:NAME')
    .option('--read-only', 'refuse every change')
    .option('--no-open', 'do not open a browser')
    .option('--shared', 'serve many people from a Pod, each with their own token')
    .option('--public-url <url>', 'with --shared: the address that people open')
    .action(async (options) => (await import('./run-serve')).runServe(options));
}
