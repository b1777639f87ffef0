import { existsSync } from 'node:fs';

/**
 * The unpacked copy of a path inside an Electron archive such as app.asar, or else the path itself. Only Electron's own
 * file functions can see into an archive, and the system's loader cannot.
 */
export function unpacked(path: string): string {
  const copy = path.replace(/\.asar(?=[\\/])/, '.asar.unpacked');
  return copy !== path && existsSync(copy) ? copy : path;
}
