// The environment variables that this package reads.
import { resolve } from 'node:path';
import { type LibraryId, libraryIds } from '../status/catalogue';
import { unpacked } from './asar';

export const libraryVariables = Object.fromEntries(
  libraryIds.map((id) => [id, `GPU_ERRORS_${id.toUpperCase()}_LIBRARY`]),
) as Record<LibraryId, string>;

/** A variable's value, without the space and quotes that cmd.exe and env files leave in. Empty is unset. */
export function setting(name: string): string | undefined {
  return process.env[name]?.trim().replace(/^(["'])(.*)\1$/, '$2') || undefined;
}

/** A relative path keeps the meaning that it first had, wherever the process goes after that. */
const resolved = new Map<string, string>();

/** The file that a variable names. A name without a folder stays as it is, for the system to search for. */
export function fileSetting(name: string): string | undefined {
  const named = setting(name);
  if (!named || !/[\\/]/.test(named)) return named;
  if (!resolved.has(named)) resolved.set(named, unpacked(resolve(named)));
  return resolved.get(named);
}
