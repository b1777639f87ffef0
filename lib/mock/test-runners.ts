// The mock is one per process, while a test runner gives each of its files a realm or a thread of that process.
import { nodeModule } from '../node-modules';
import { currentState } from './state';

const SHARED_BY_THREADS =
  "The mock is one per process, so test files that run in threads get each other's faults. Run them in processes: " +
  "set pool: 'forks' in vitest, or workerThreads: false in jest.";

/** `owner` is the thread whose mock is about to be replaced, or -1. */
export function warnOfThreads(owner: number): void {
  const { isMainThread, threadId } = nodeModule('worker_threads');
  const inRunner = '__vitest_worker__' in globalThis || (process.env.JEST_WORKER_ID && 'expect' in globalThis);
  const warned = Symbol.for('gpu-errors.mock.warned');
  if (warned in globalThis || !((owner >= 0 && owner !== threadId) || (inRunner && !isMainThread))) return;
  Reflect.defineProperty(globalThis, warned, { value: true, configurable: true });
  process.emitWarning(SHARED_BY_THREADS, { code: 'GPU_ERRORS_MOCK_THREADS' });
}

type JestHandler = (event: { name: string }) => void;

const endLatestMock: JestHandler = ({ name }) => {
  if (name === 'teardown') currentState()?.latest?.restore();
};

/**
 * Under jest 30 or later, restores the mock after the last hook of this test file. The next file may reach the library
 * through its own bindings alone, and then nothing of this package runs before it meets the faults.
 */
export function restoreAfterTestFile(): void {
  const handlers: JestHandler[] | undefined = Reflect.get(globalThis, Symbol.for('EVENT_HANDLERS'));
  if (Array.isArray(handlers) && !handlers.includes(endLatestMock)) handlers.push(endLatestMock);
}
