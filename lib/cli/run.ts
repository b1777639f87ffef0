import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { printable } from '../errors/format';
import { findingsOf } from '../explain/explain';
import { LogReader } from '../explain/log-reader';
import { processBindings } from '../native/addon';
import { DriverLogFile, LOG_INTERVAL_MS, LOG_VARIABLE } from '../process/log-file';
import { Relay } from '../process/relay';
import type { Command } from './command';
import { describeFinding } from './findings';
import { cannotRun, exitStatusOf, PROGRAM_EXITS, PROGRAM_OPERANDS, programOf } from './program';
import { complain } from './terminal';

/** How long to wait for the output to end, which a process that the program left behind may hold open. */
const LINGER_MS = 1000;
const MAX_LINE = 2 ** 16;

/** Writes whole lines to the reader, so that those of several sources do not mix. */
function linesInto(reader: LogReader) {
  let rest = '';
  return {
    write(text: string): void {
      rest += text;
      const end = rest.length > MAX_LINE ? rest.lastIndexOf('\n') + 1 || rest.length : rest.lastIndexOf('\n') + 1;
      reader.write(rest.slice(0, end));
      rest = rest.slice(end);
    },
    end: () => reader.write(`${rest}\n`),
  };
}

/** Whether both streams go to one place, as on a terminal or after 2>&1. One pipe then keeps the order of the lines. */
function outputIsMerged(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)];
  return out.dev === err.dev && out.ino === err.ino;
}

/** Starts the program on real pipes where the addon can make them, because a script may open /dev/stderr. */
function start(program: string, args: string[], env: NodeJS.ProcessEnv): { child: ChildProcess; outputs: Readable[] } {
  const out = processBindings()?.pipe();
  const err = out && (outputIsMerged() ? out : processBindings()?.pipe());
  if (!out || !err) {
    const child = spawn(program, args, { env, stdio: ['inherit', 'pipe', 'pipe'] });
    return { child, outputs: [child.stdout, child.stderr] };
  }
  const child = spawn(program, args, { env, stdio: ['inherit', out[1], err[1]] });
  const outputs = [...new Set([out, err])].map(([read, write]) => {
    closeSync(write);
    return new Socket({ fd: read, writable: false });
  });
  return { child, outputs };
}

/** Passes a stream on and reads it. The returned function resolves once the rest has been read. */
function follow(source: Readable, target: NodeJS.WriteStream, reader: LogReader): () => Promise<void> {
  const [lines, decoder] = [linesInto(reader), new StringDecoder()];
  // A reader that has gone ends the program, as it would without this one between them.
  const relay = new Relay(source, target, () => source.destroy());
  source.on('data', (chunk: Buffer) => lines.write(decoder.write(chunk)));
  const closed = new Promise((resolve) => source.on('error', () => {}).on('close', resolve));
  return async () => {
    relay.catchUp();
    const timer = setTimeout(() => setImmediate(() => source.destroy()), LINGER_MS);
    await closed;
    clearTimeout(timer);
    lines.end();
  };
}

export const run: Command = {
  summary: "Run a program, and if it fails, explain why from its output and the driver's log",
  operands: PROGRAM_OPERANDS,
  forwards: true,
  flags: {},
  exits: PROGRAM_EXITS,
  examples: ['run -- node server.js', 'run -- python train.py --epochs 3'],

  async run(args) {
    const { program, rest } = programOf(args);
    const reader = new LogReader({ mayBeNumber: false });
    const logLines = linesInto(reader);
    const log = DriverLogFile.create(process.env[LOG_VARIABLE], logLines.write);
    const timer = setInterval(() => log?.read(), LOG_INTERVAL_MS).unref();

    let started: ReturnType<typeof start>;
    try {
      started = start(program, rest, { ...process.env, ...(log && { [LOG_VARIABLE]: log.path }) });
    } catch (error) {
      return cannotRun(program, error as NodeJS.ErrnoException);
    }
    const { child, outputs } = started;
    const finishers = outputs.map((source, index) => follow(source, index ? process.stderr : process.stdout, reader));
    const status = await exitStatusOf(child);
    await Promise.all(finishers.map((finish) => finish()));
    clearInterval(timer);
    log?.close();
    logLines.end();

    const findings = status === 0 ? [] : findingsOf(reader.end(), true);
    if (findings.length > 0) {
      const how = child.signalCode ? `was killed by ${child.signalCode}` : `exited with status ${status}`;
      process.stderr.write('\n');
      complain(`${program} ${how}. Its output and the driver's log show:`);
      const texts = findings.map((finding, index) => describeFinding(finding, findings.slice(0, index), false));
      process.stderr.write(`\n${printable(texts.join('\n\n'))}\n`);
    }
    return status;
  },
};
