/**
 * Calls back once the event loop has polled for input from the start. Whatever had been written to a pipe, or queued
 * by a native thread, has by then been handled.
 */
export function afterPendingInput(callback: () => void): void {
  setImmediate(() => setImmediate(callback));
}
