// Runs a program under the mock or the layer, and says afterwards what those have reported.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { command } from '../mock/command';
import type { Configuration } from '../mock/configuration';
import type { Arguments } from './command';
import { cannotRun, exitStatusOf, programOf } from './program';
import { complain } from './terminal';

interface Interception {
  configuration: Configuration;
  /** The program's environment. It is asked for once the configuration is whole. */
  env(): NodeJS.ProcessEnv;
  /** Ends the sentence "running PROGRAM". */
  setting: string;
  neverLoaded: string;
}

export async function runIntercepted(args: Arguments, interception: Interception): Promise<number> {
  const { program, rest } = programOf(args);
  const { configuration, setting, neverLoaded } = interception;
  const file = configuration.folder.path('report');
  configuration.add(command('report', { file }), ...(args.has('trace') ? ['trace'] : []));
  const env = interception.env();
  complain(`running ${program} ${setting}`);
  let child: ChildProcess;
  try {
    child = spawn(program, rest, { env, stdio: 'inherit' });
  } catch (error) {
    return cannotRun(program, error as NodeJS.ErrnoException);
  }
  const status = await exitStatusOf(child);

  const lines = new Set(existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []);
  const unsimulated = [...lines].flatMap((line) => /^unsimulated (\w+)$/.exec(line)?.[1] ?? []);
  if (child.pid !== undefined && !lines.has('loaded')) complain(neverLoaded);
  if (unsimulated.length > 0)
    complain(`the mock does not simulate these calls, and answered "not supported": ${unsimulated.sort().join(', ')}`);
  return status;
}
