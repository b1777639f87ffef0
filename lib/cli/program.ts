// The program after `--`, for the commands that run one.
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import type { Arguments } from './command';
import { forwardSignals } from './signals';
import { complain } from './terminal';

/** The shell's statuses for a command that cannot be run, is not found, or dies of a signal. */
const SHELL_EXIT = { cannotRun: 126, notFound: 127, signalBase: 128 };

export const PROGRAM_OPERANDS = '-- COMMAND [ARGS...]';
export const PROGRAM_EXITS = "the command's own, 126 it cannot be run, 127 it was not found";

export function programOf(args: Arguments): { program: string; rest: string[] } {
  const [program, ...rest] = args.positionals;
  if (!program) throw new RangeError('Name the command to run, after --');
  return { program, rest };
}

/** Says why a program did not start, and gives the status that a shell would. `spawn` throws some of these errors. */
export function cannotRun(program: string, { code }: NodeJS.ErrnoException): number {
  complain(`cannot run ${program}: ${code === 'ENOENT' ? 'no such program' : code}`);
  return code === 'ENOENT' ? SHELL_EXIT.notFound : SHELL_EXIT.cannotRun;
}

/** Forwards signals to a program that has just been spawned, and gives the status that a shell would report. */
export function exitStatusOf(child: ChildProcess): Promise<number> {
  const stopForwarding = forwardSignals(child);
  return new Promise<number>((resolve) => {
    child.on('error', (error) => resolve(cannotRun(child.spawnfile, error)));
    child.on('exit', (code, signal) =>
      resolve(signal ? SHELL_EXIT.signalBase + constants.signals[signal] : (code ?? 0)),
    );
  }).finally(stopForwarding);
}
