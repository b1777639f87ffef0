// Decides when a module gets a new process, with which variables, and when it gets none.
import { formatError } from '../errors/format';
import { asGpuError, type Failure } from './failures';
import { Session } from './session';
import type { Environment, Restart } from './types';

const FIRST_DELAY_MS = 50;
const MAX_DELAY_MS = 5000;
/** How long calls reject at once after a module has failed to load. Its file or its model may then be there. */
const LOAD_PAUSE_MS = 5000;

export interface Policy {
  readonly module: string;
  readonly env: Environment;
  readonly timeoutMs: number | undefined;
  readonly maxRestarts: number;
  readonly fallbacks: readonly Environment[];
  readonly onRestart: ((restart: Restart) => unknown) | undefined;
}

export class Supervisor {
  #session: Session | undefined;
  /** That one, and those on their way out. */
  readonly #open = new Set<Session>();
  /** Resolves once every process so far has gone. */
  #gone: Promise<unknown> = Promise.resolve();
  /** The index of the fallback in use, or -1. */
  #fallback = -1;
  /** The failures in a row with the present variables, and with any. */
  #failures = 0;
  #restarts = 0;
  #notBefore = 0;
  #delay: NodeJS.Timeout | undefined;
  #refusal: { error: Error; until: number } | undefined;
  #closed = false;

  constructor(private readonly policy: Policy) {}

  /** The process for a new call, which may have yet to start. Throws where there will be none. */
  session(): Session {
    if (this.#session?.accepts) return this.#session;
    const refusal = this.#refused();
    if (refusal) throw refusal;

    const session = new Session({
      module: this.policy.module,
      timeoutMs: this.policy.timeoutMs,
      onSuccess: () => {
        this.#failures = 0;
        this.#restarts = 0;
      },
      onFailure: (failure) => this.#onFailure(failure),
    });
    this.#session = session;
    this.#open.add(session);
    this.#gone = this.#gone.then(async () => {
      this.#startInTime(session);
      await session.gone;
      this.#open.delete(session);
    });
    return session;
  }

  async close(): Promise<void> {
    if (!this.#closed) {
      this.#closed = true;
      const error = new Error(`The supervisor of ${this.policy.module} has been closed`);
      this.#refusal = { error: Object.assign(error, { code: 'ERR_GPU_SUPERVISOR_CLOSED' }), until: Infinity };
      clearTimeout(this.#delay);
      for (const session of this.#open) session.close(error);
    }
    await this.#gone;
  }

  #refused(): Error | undefined {
    return this.#refusal && performance.now() < this.#refusal.until ? this.#refusal.error : undefined;
  }

  #startInTime(session: Session): void {
    const { env, fallbacks } = this.policy;
    const start = () => session.start({ ...env, ...fallbacks[this.#fallback] }, this.#canFallBack());
    const refusal = this.#refused();
    const wait = this.#notBefore - performance.now();
    if (refusal) session.close(refusal);
    else if (wait > 0) this.#delay = setTimeout(start, wait);
    else start();
  }

  #canFallBack(): boolean {
    return this.#fallback + 1 < this.policy.fallbacks.length;
  }

  #onFailure({ kind, error }: Failure): void {
    if (this.#closed) return;
    if (kind === 'setup' || (kind === 'load' && !this.#canFallBack())) {
      this.#refusal = { error, until: performance.now() + LOAD_PAUSE_MS };
      return;
    }
    if (++this.#failures > this.policy.maxRestarts) {
      if (!this.#canFallBack()) {
        this.#refusal = { error, until: Infinity };
        return;
      }
      this.#fallback++;
      this.#failures = 0;
    }
    this.#notBefore = performance.now() + Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** Math.max(0, this.#failures - 1));
    const fallback = this.policy.fallbacks[this.#fallback];
    this.#announce({ error: asGpuError(error), restarts: ++this.#restarts, fallback });
  }

  /** A mistake in the callback must not end the application that is being kept alive. */
  async #announce(restart: Restart): Promise<void> {
    try {
      await this.policy.onRestart?.(restart);
    } catch (error) {
      process.emitWarning(`onRestart threw ${formatError(error)}`);
    }
  }
}
