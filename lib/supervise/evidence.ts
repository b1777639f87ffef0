import type { ChildProcess } from 'node:child_process';
import { StringDecoder } from 'node:string_decoder';
import { DriverLogFile } from '../process/log-file';
import { Relay } from '../process/relay';
import { Transcript } from './transcript';

/** A moment in the life of a child: how much it had written to each place. */
export type Mark = readonly [stdout: number, stderr: number, driverLog: number];

export const BEGINNING: Mark = [0, 0, 0];

/** All that a child writes: its two streams, which are passed on, and the driver's log. */
export class Evidence {
  readonly driverLog: DriverLogFile | undefined;
  readonly #transcripts: readonly [Transcript, Transcript, Transcript];
  readonly #relays: Relay[] = [];

  /** `oldest` gives the earliest mark that can still be asked for. */
  constructor(usersLog: string | undefined, oldest: () => Mark) {
    const transcript = (place: 0 | 1 | 2) => new Transcript(() => oldest()[place]);
    this.#transcripts = [transcript(0), transcript(1), transcript(2)];
    this.driverLog = DriverLogFile.create(usersLog, (text) => this.#transcripts[2].add(text));
  }

  listenTo(child: ChildProcess): void {
    for (const [place, name] of (['stdout', 'stderr'] as const).entries()) {
      const source = child[name];
      if (!source) continue;
      const decoder = new StringDecoder();
      source.on('data', (chunk) => this.#transcripts[place]?.add(decoder.write(chunk)));
      this.#relays.push(new Relay(source, process[name]));
    }
  }

  /** Lets the event loop read all that the child has written so far. True where a stream had been paused. */
  catchUp(): boolean {
    if (this.driverLog?.copy) this.driverLog.read();
    return this.#relays.reduce((paused, relay) => relay.catchUp() || paused, false);
  }

  mark(): Mark {
    this.driverLog?.read();
    const [stdout, stderr, driverLog] = this.#transcripts;
    return [stdout.position, stderr.position, driverLog.position];
  }

  /** A mark after which only the streams count. Unlike the other, it takes no system call. */
  markStreams(): Mark {
    const [stdout, stderr] = this.#transcripts;
    return [stdout.position, stderr.position, Number.POSITIVE_INFINITY];
  }

  since(mark: Mark): string {
    this.driverLog?.read();
    const texts = this.#transcripts.map((transcript, place) => transcript.since(mark[place] ?? 0).trimEnd());
    return texts.filter(Boolean).join('\n');
  }
}
