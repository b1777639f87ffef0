// Reads parts of a file that may be huge, damaged or no file at all.
import { closeSync, constants, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { encodePath } from './file-names';

const MAX_STRING_BYTES = 65_536;
const USUAL_STRING_BYTES = 256;

/** The file contradicts its own format. The message is a few words, such as "truncated". */
export class DamagedFile extends Error {}

export interface Region {
  offset: number;
  size: number;
}

/** An unsigned 64-bit number. One beyond 2^53 is rounded, and lies outside any file all the same. */
export const uint64 = (bytes: Buffer, at: number) => bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;

export class BinaryFile {
  constructor(
    private readonly descriptor: number,
    readonly size: number,
  ) {}

  /** As many of these bytes as the file has. */
  readUpTo(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    return bytes.length === 0 ? bytes : bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, offset));
  }

  read(offset: number, length: number): Buffer {
    const bytes = offset + length <= this.size ? this.readUpTo(offset, length) : undefined;
    if (bytes?.length !== length) throw new DamagedFile('truncated');
    return bytes;
  }

  /** A table of rows of one width. */
  rows(offset: number, count: number, width: number): Buffer[] {
    const table = this.read(offset, count * width);
    return Array.from({ length: count }, (_, row) => table.subarray(row * width, (row + 1) * width));
  }

  /** The bytes up to the next zero. */
  string(offset: number): Buffer {
    for (const length of [USUAL_STRING_BYTES, MAX_STRING_BYTES]) {
      const bytes = this.readUpTo(offset, length);
      if (bytes.includes(0)) return bytes.subarray(0, bytes.indexOf(0));
    }
    throw new DamagedFile('damaged: a name has no end');
  }
}

/** What `use` makes of a file, or undefined for what is no regular file. Throws where it cannot be opened. */
export function withFile<T>(path: string, use: (file: BinaryFile) => T): T | undefined {
  // Opening a device can have effects, and opening a named pipe would wait for a writer.
  if (!statSync(encodePath(path)).isFile()) return undefined;
  const descriptor = openSync(encodePath(path), constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return use(new BinaryFile(descriptor, fstatSync(descriptor).size));
  } finally {
    closeSync(descriptor);
  }
}

/** Like {@link withFile}, with undefined for a file that is missing, unreadable or damaged too. */
export function peekFile<T>(path: string, use: (file: BinaryFile) => T): T | undefined {
  try {
    return withFile(path, use);
  } catch {
    return undefined;
  }
}
