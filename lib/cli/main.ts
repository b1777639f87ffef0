#!/usr/bin/env node
import { oneOf } from '../arguments/suggest';
import { formatError } from '../errors/format';
import { fixFor } from '../errors/process-error';
import { mockOverride } from '../mock/override';
import { setOverride } from '../native/resolver';
import { packageVersion } from '../package-root';
import { EXIT, parse } from './command';
import { doctor } from './doctor';
import { explain } from './explain';
import { health } from './health';
import { helpOf, overview } from './help';
import { inject } from './inject';
import { list } from './list';
import { mock } from './mock';
import { run } from './run';
import { smoke } from './smoke';
import { complain, print } from './terminal';

setOverride(mockOverride);

const commands = { smoke, doctor, health, explain, run, list, mock, inject };

function shown(text: string): number {
  print(text);
  return EXIT.ok;
}

async function main([first, ...rest]: string[]): Promise<number> {
  if (first === undefined) {
    process.stderr.write(`${overview(commands)}\n`);
    return EXIT.usage;
  }
  if (['--version', '-v', '-V'].includes(first)) return shown(packageVersion);
  if (['--help', '-h', 'help'].includes(first)) return rest[0] ? main([rest[0], '--help']) : shown(overview(commands));
  const name = oneOf('command', first, Object.keys(commands) as (keyof typeof commands)[]);
  const args = parse(commands[name], rest);
  return args.has('help') ? shown(helpOf(name, commands[name])) : commands[name].run(args);
}

// A reader that has seen enough, such as head, is no failure. Lost output, as on a full disk, is.
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  complain(`cannot write the output: ${error.message}`);
  process.exit(EXIT.failed);
});

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    const usage = error instanceof RangeError;
    complain(usage ? error.message : [formatError(error), fixFor(error)].filter(Boolean).join('\n'));
    process.exitCode = usage ? EXIT.usage : EXIT.failed;
  },
);
