// Makes a Linux child find the mock under the real libraries' names, and its tools under the real programs'.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { packageRoot } from '../package-root';
import { childRuntime } from '../process/runtime';
import { libraryFiles } from './generated/files';
import type { ScratchFolder } from './scratch-folder';

export const TOOLS = ['nvidia-smi', 'lspci'] as const;

/**
 * With an audit library, glibc sizes the thread-local storage before it has seen a program's libraries. This leaves
 * room for those that need it at the start, such as jemalloc.
 */
const TLS_TUNABLE = 'glibc.rtld.optional_static_tls=8192';

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** A list in a variable, with an entry at its start. */
const prepended = (variable: string, entry: string) =>
  [entry, ...(process.env[variable] ? process.env[variable].split(':') : []).filter((old) => old !== entry)].join(':');

/** They are made now, because npm packs no links. */
function makeFiles(folder: string, mockPath: string): void {
  const { program, args, env } = childRuntime();
  const variables = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${quoted(value)}`,
  );
  mkdirSync(join(folder, 'bin'));
  for (const tool of TOOLS) {
    const words = [program, ...args, join(packageRoot(), 'dist/mock-tools.js'), tool].map(quoted);
    const script = ['#!/bin/sh', ...variables, `exec ${words.join(' ')} "$@"`, ''];
    writeFileSync(join(folder, 'bin', tool), script.join('\n'), { mode: 0o755 });
  }
  for (const name of libraryFiles) symlinkSync(mockPath, join(folder, name));
}

export function standInEnvironment(folder: ScratchFolder, mockPath: string): Record<string, string> {
  if (/[:;]/.test(resolve(tmpdir())))
    throw new RangeError(`LD_LIBRARY_PATH cannot hold ${resolve(tmpdir())}. Set TMPDIR to a folder without : or ;`);
  if (!existsSync(folder.path('bin'))) makeFiles(folder.path(), mockPath);
  const audit = join(dirname(mockPath), 'gpu_errors_mock_audit.so');
  return {
    LD_LIBRARY_PATH: prepended('LD_LIBRARY_PATH', folder.path()),
    PATH: prepended('PATH', folder.path('bin')),
    // A file tracer may have left it out.
    ...(existsSync(audit) &&
      !audit.includes(':') && {
        LD_AUDIT: prepended('LD_AUDIT', audit),
        GLIBC_TUNABLES: prepended('GLIBC_TUNABLES', TLS_TUNABLE),
      }),
  };
}
