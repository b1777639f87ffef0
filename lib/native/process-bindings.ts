/** What Node does not offer about the process. native/addon/process.cc has the other side. */
export interface ProcessBindings {
  /** The ways in which a driver may write this thread's id. */
  threadIds(): string[];
  /** Removes the file and kills this process group once standard input closes, even while the main thread hangs. */
  dieWithParent(temporaryFile?: string): void;
  /**
   * Kills and collects the next child, and removes the file, if this thread ends first. After `ended`, neither
   * function may be called.
   */
  watchChild(temporaryFile?: string): { started(pid: number): void; ended(): void };
  /** The descriptors of a new pipe. Windows gives none. */
  pipe(): [read: number, write: number] | undefined;
  shareFatalError(threadId: number, json: string): void;
  /** The first error that another thread has shared. */
  fatalErrorOfOthers(threadId: number): string | undefined;
}
