import { accessSync } from 'node:fs';

/** The code of the error from a file system call, if there is one. */
export function errorFrom(call: () => unknown): string | undefined {
  try {
    call();
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

/** Like existsSync, but Node's permission model can hide a path that the system's loader is still allowed to read. */
export const mayExist = (path: string) => [undefined, 'ERR_ACCESS_DENIED'].includes(errorFrom(() => accessSync(path)));
