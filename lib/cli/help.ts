import type { Command } from './command';
import { table } from './terminal';

const section = (title: string, lines: string[]) => [`${title}:`, ...lines.map((line) => `  ${line}`)].join('\n');
const examples = (lines: string[]) =>
  section(
    'Examples',
    lines.map((line) => `gpu-errors ${line}`),
  );

export function overview(commands: Record<string, Command>): string {
  return [
    'Usage: gpu-errors COMMAND [OPTIONS]',
    section('Commands', table(Object.entries(commands).map(([name, { summary }]) => [name, summary]))),
    section(
      'Options',
      table([
        ['--help', 'this, or after a command its own help'],
        ['--version', 'the version of gpu-errors'],
      ]),
    ),
    examples(Object.values(commands).flatMap((command) => command.examples.slice(0, 1))),
  ].join('\n\n');
}

export function helpOf(name: string, command: Command): string {
  const options = Object.entries(command.flags).map(([flag, { value = '', help }]) => [`--${flag} ${value}`, help]);
  return [
    `Usage: gpu-errors ${name} [OPTIONS] ${command.operands ?? ''}`.trimEnd(),
    `${command.summary}.`,
    section('Options', table(options.length > 0 ? options : [['--help', 'this text']])),
    `Exit status: ${command.exits}; 2 bad usage.`,
    examples(command.examples),
  ].join('\n\n');
}
