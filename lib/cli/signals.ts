// Passes signals on to a child, once each. A terminal or a CI runner signals the whole process group, which the child
// is in, while `kill PID` and `docker stop` signal this process alone. Node cannot tell which, so an idle process in
// the same group does: it dies of a signal that was sent to the group.
import { type ChildProcess, spawn } from 'node:child_process';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'] as const;

function startWitness() {
  const witness = spawn('sh', ['-c', 'ulimit -c 0; exec cat'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const killed = new Promise<boolean>((resolve) => {
    witness.on('error', () => resolve(false)).on('exit', (_, signal) => resolve(signal !== null));
    witness.stdout.on('data', () => resolve(false));
  });
  witness.stdin.on('error', () => {});
  return {
    /** Ends it. A live one echoes the text first. */
    wasKilled(): Promise<boolean> {
      witness.stdin.end('alive');
      return killed;
    },
  };
}

/** Forwards signals to a child until the returned function is called. */
export function forwardSignals(child: ChildProcess): () => void {
  if (process.platform === 'win32') {
    // The console sends Ctrl-C to every process that is attached to it.
    const wait = () => {};
    process.on('SIGINT', wait);
    return () => process.off('SIGINT', wait);
  }
  let witness = startWitness();
  async function forward(signal: NodeJS.Signals) {
    const sentToGroup = witness.wasKilled();
    witness = startWitness();
    if (!(await sentToGroup)) child.kill(signal);
  }
  for (const signal of SIGNALS) process.on(signal, forward);
  return () => {
    for (const signal of SIGNALS) process.off(signal, forward);
    witness.wasKilled();
  };
}
