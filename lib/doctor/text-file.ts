import { readFileSync, statSync } from 'node:fs';

/** The trimmed text of a file, or undefined where it cannot be read. */
export function textOf(path: string): string | undefined {
  try {
    // A named pipe would keep the read waiting.
    return statSync(path).isFile() ? readFileSync(path, 'utf8').trim() : undefined;
  } catch {
    return undefined;
  }
}
