import { firstFatalElsewhere, firstFatalHere, keepFirstFatal } from './failures';
import type { GpuError } from './gpu-error';
import { reviveError } from './serialize';

/**
 * The first fatal error that a check in this process raised, also if it was caught, or raised in another thread.
 * @example response.writeHead(fatalError() ? 503 : 200).end();
 */
export function fatalError(): GpuError | undefined {
  const shared = !firstFatalHere() && firstFatalElsewhere();
  if (shared) keepFirstFatal(reviveError(shared) as GpuError);
  return firstFatalHere();
}
