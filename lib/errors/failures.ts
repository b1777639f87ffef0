// What the process learns of each failed check, whoever catches its error.
import type { Channel } from 'node:diagnostics_channel';
import { processBindings } from '../native/addon';
import { nodeModule } from '../node-modules';
import type { GpuError } from './gpu-error';

/** Every copy of this package in one realm keeps the first fatal error here. */
const FIRST_FATAL = Symbol.for('gpu-errors.fatal');

/** Node holds a channel weakly, and this keeps it. */
let channel: Channel | undefined;

export function failureChannel(): Channel {
  channel ??= nodeModule('diagnostics_channel').channel('gpu-errors:failure');
  return channel;
}

export const firstFatalHere = (): GpuError | undefined => Reflect.get(globalThis, FIRST_FATAL);

export function keepFirstFatal(error: GpuError): void {
  Reflect.defineProperty(globalThis, FIRST_FATAL, { value: error, configurable: true });
}

/** The first fatal error of another thread, serialised. */
export const firstFatalElsewhere = () => processBindings()?.fatalErrorOfOthers(nodeModule('worker_threads').threadId);

export function reportFailure(error: GpuError): void {
  if (error.fatal && !firstFatalHere() && !firstFatalElsewhere()) {
    keepFirstFatal(error);
    processBindings()?.shareFatalError(nodeModule('worker_threads').threadId, JSON.stringify(error));
  }
  if (failureChannel().hasSubscribers) failureChannel().publish({ error });
}
