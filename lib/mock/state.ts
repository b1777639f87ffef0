// What every copy of this package in one realm knows about the mock. jest's resetModules makes such copies.
import type { LibraryId } from '../status/catalogue';

/**
 * The libraries that this package itself calls, and so takes from the mock. It calls neither the runtime nor cuBLAS, so
 * their statuses are labelled only where the mock has returned them.
 */
export const overridden: readonly LibraryId[] = ['cuda', 'cusparse', 'opencl', 'nvml'];

/** Other releases read this shape too. */
interface MockState {
  readonly overrides: Map<
    LibraryId,
    {
      readonly path: string;
      /** What a child process needs, beside the path, to meet the same library. */
      readonly env?: () => Record<string, string>;
    }
  >;
  /** The last result of mockGpu(). */
  latest?: { restore(): void };
}

const KEY = Symbol.for('gpu-errors.mock');

/** The state, if the mock has ever been used in this realm. */
export const currentState = () => (globalThis as { [KEY]?: MockState })[KEY];

export function createState(): MockState {
  const state = currentState() ?? { overrides: new Map() };
  Reflect.defineProperty(globalThis, KEY, { value: state, configurable: true });
  return state;
}

export const isMocked = (id: LibraryId): boolean => currentState()?.overrides.has(id) ?? false;
