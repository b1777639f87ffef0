// The calls that run in one supervised process, from its start to whatever ends it.
import { type GpuError, isGpuError } from '../errors/gpu-error';
import type { Ending } from '../process/child-process';
import { isStartUpFailure, typedError } from './causes';
import { BEGINNING, type Mark } from './evidence';
import { bystanderError, death, type Failure, loadFailure, type Phase, unreadable } from './failures';
import { type Frame, valueIn } from './frames';
import type { LoadFailure } from './host';
import { labelled } from './mock-label';
import { ModuleProcess } from './module-process';
import { type Thrown, unpackThrown } from './thrown';
import type { Environment } from './types';

/** A runtime that has not answered by now is some other program. */
const START_MS = 30_000;
/** After a fatal error, how long the other calls in flight get to end by themselves. */
const DRAIN_MS = 1000;

export interface Settings {
  readonly module: string;
  readonly timeoutMs: number | undefined;
  onSuccess(): void;
  /** Called at most once, before any caller learns of the failure. */
  onFailure(failure: Failure): void;
}

type Step = { done: boolean; value: unknown };

/** A call or a stream in flight. */
export class Call {
  /** When it was made, and when the child got it. They differ where it waited for the module to load. */
  made = BEGINNING;
  sent = BEGINNING;
  /** The request that is not answered yet. */
  pending: { frame: Buffer; resolve(step: Step): void; reject(error: unknown): void } | undefined;
  timer: NodeJS.Timeout | undefined;
  /** Why a stream can give no further item. */
  lost: { error: unknown } | undefined;

  constructor(
    readonly id: number,
    readonly name: string,
  ) {}
}

export class Session {
  /** False from the moment that the process is known to be on its way out. */
  accepts = true;
  /** Resolves once the process has gone and its failure has been reported. */
  readonly gone: Promise<void>;
  #resolveGone!: () => void;
  #process: ModuleProcess | undefined;
  #phase: Phase | 'over' = 'starting';
  #phaseTimer: NodeJS.Timeout | undefined;
  /** In the order in which they were made. */
  readonly #calls = new Map<number, Call>();
  #requests = 0;
  /** When the last call ended. */
  #idleSince = BEGINNING;
  #canFallBack = false;
  /** A check's fatal error, which the module has not thrown, or not yet. */
  #poison: GpuError | undefined;
  /** The error for which the process is being retired. */
  #retiredFor: GpuError | undefined;

  constructor(private readonly settings: Settings) {
    this.gone = new Promise((resolve) => {
      this.#resolveGone = resolve;
    });
  }

  /** With `canFallBack`, a GPU that does not start is a failure of the process too. */
  start(overlay: Environment, canFallBack: boolean): void {
    this.#canFallBack = canFallBack;
    try {
      this.#process = new ModuleProcess(this.settings.module, overlay, {
        oldestMark: () => this.#oldestMark(),
        onFrame: (frame) => this.#phase !== 'over' && this.#handle(frame),
        onExit: () => {
          this.accepts = false;
        },
        onGone: (ending) => {
          this.#die(ending);
          this.#resolveGone();
        },
      });
      this.#enter('starting', START_MS);
    } catch (error) {
      this.#fail({ kind: 'setup', error: error as GpuError });
    }
  }

  /** Sends a call's next request, once the module has loaded. */
  request(call: Call, frame: Buffer): Promise<Step> {
    if (call.lost) return Promise.reject(call.lost.error);
    if (!this.#calls.has(call.id)) {
      this.#calls.set(call.id, call);
      call.made = this.#now();
      call.sent = call.made;
    }
    return new Promise((resolve, reject) => {
      call.pending = { frame, resolve, reject };
      if (++this.#requests === 1) this.#process?.setBusy(true);
      if (this.#phase === 'serving') this.#send(call);
    });
  }

  /** Rejects the calls in flight, and ends the process. */
  close(error: unknown): void {
    if (this.#phase === 'over') return;
    const idle = this.#phase === 'serving' && this.#requests === 0;
    this.#end(() => error);
    if (idle) this.#process?.dismiss();
    else this.#process?.kill();
  }

  #now(): Mark {
    return this.#process?.evidence.mark() ?? BEGINNING;
  }

  #oldestMark(): Mark {
    return this.#calls.values().next().value?.made ?? this.#idleSince;
  }

  #enter(phase: Phase, limitMs?: number): void {
    this.#phase = phase;
    clearTimeout(this.#phaseTimer);
    if (limitMs === undefined) return;
    const onLate = () => this.#phase === phase && this.#die({ type: 'timeout' }, limitMs);
    this.#phaseTimer = this.#process?.deadline(limitMs, onLate);
  }

  #send(call: Call): void {
    const { pending } = call;
    const { timeoutMs } = this.settings;
    if (pending) this.#process?.send(pending.frame);
    if (timeoutMs === undefined) return;
    const onLate = () => call.pending === pending && this.#die({ type: 'timeout' }, timeoutMs, [call]);
    call.timer = this.#process?.deadline(timeoutMs, onLate);
  }

  #handle(frame: Frame | undefined): void {
    const { module, timeoutMs } = this.settings;
    if (!frame) this.#fail({ kind: 'fault', error: unreadable(module) });
    else if (frame.type === 'started') this.#enter('loading', timeoutMs);
    else if (frame.type === 'loaded') this.#serve();
    else if (frame.type === 'not-loaded')
      this.#fail(loadFailure(module, valueIn(frame) as LoadFailure, (thrown) => this.#typed(thrown, BEGINNING)));
    else if (frame.type === 'poisoned') {
      this.#poison = unpackThrown(valueIn(frame) as Thrown) as GpuError;
      this.accepts = false;
      if (this.#requests === 0) this.#retire(this.#poison);
    } else this.#answer(frame);
  }

  #serve(): void {
    if (this.#poison) {
      this.#fail({ kind: 'fault', error: this.#poison });
      return;
    }
    this.#enter('serving');
    const now = this.#now();
    for (const call of this.#calls.values()) {
      call.sent = now;
      this.#send(call);
    }
  }

  #answer(frame: Frame): void {
    const call = this.#calls.get(frame.id);
    if (!call?.pending) return;
    const { resolve, reject } = call.pending;
    let fault = this.#retiredFor ?? this.#poison;
    try {
      const value = valueIn(frame);
      if (frame.type === 'threw') throw this.#typed(value as Thrown, call.sent);
      if (frame.type === 'result' && !fault) this.settings.onSuccess();
      resolve({ done: frame.type === 'result', value });
    } catch (error) {
      if ((isGpuError(error) && error.fatal) || (this.#canFallBack && isStartUpFailure(error))) fault = error;
      reject(error);
    }
    this.#settle(call, frame.type !== 'item');
    if (fault) this.#retire(fault);
  }

  #settle(call: Call, isOver: boolean): void {
    clearTimeout(call.timer);
    if (call.pending && --this.#requests === 0) this.#process?.setBusy(false);
    call.pending = undefined;
    if (isOver) this.#calls.delete(call.id);
    if (isOver && this.#calls.size === 0) this.#idleSince = this.#process?.evidence.markStreams() ?? BEGINNING;
  }

  #typed(thrown: Thrown, since: Mark): unknown {
    const original = unpackThrown(thrown);
    const error = typedError(original, this.#process?.evidence.since(since) ?? '');
    return error === original ? error : labelled(error as GpuError, this.#process?.env);
  }

  /** Takes no further call, and ends the process once those in flight have ended or had their time. */
  #retire(error: GpuError): void {
    const first = !this.#retiredFor;
    const cause = this.#retiredFor ?? error;
    const finish = () => {
      this.#end(() => bystanderError(this.settings.module, cause));
      this.#process?.kill();
    };
    this.#retiredFor = cause;
    this.accepts = false;
    if (this.#requests === 0) finish();
    else if (first) this.#phaseTimer = setTimeout(finish, DRAIN_MS);
    if (first) this.settings.onFailure({ kind: 'fault', error });
  }

  #die(ending: Ending, timeoutMs?: number, calls = [...this.#calls.values()]): void {
    if (this.#phase === 'over' || !this.#process) return;
    const { evidence, startHint, env } = this.#process;
    // A stream that nobody reads any more stays open for good, and must not keep old output in play.
    const oldest = [...this.#calls.values()].find(({ pending }) => pending);
    const written = evidence.since(oldest?.made ?? this.#oldestMark());
    const names = calls.map(({ name }) => name);
    const { module } = this.settings;
    this.#fail(death({ module, phase: this.#phase, ending, timeoutMs, names, written, startHint, env }));
  }

  #fail(failure: Failure): void {
    this.#end(() => failure.error);
    this.#process?.kill();
    if (!this.#retiredFor) this.settings.onFailure(failure);
  }

  #end(errorOfCalls: () => unknown): void {
    this.#phase = 'over';
    this.accepts = false;
    clearTimeout(this.#phaseTimer);
    for (const call of this.#calls.values()) {
      call.lost = { error: errorOfCalls() };
      call.pending?.reject(call.lost.error);
      this.#settle(call, true);
    }
    if (!this.#process) this.#resolveGone();
  }
}
