// What a supervisor and its child say to each other on descriptor 3. The standard streams stay the module's own.
import { decodeBytes, decodeText, encode } from './clone';

export const CHANNEL = 3;

const TYPES = [
  // To the child. `call` and `stream` carry a name and its arguments, and `stream` also asks for the first item.
  'call',
  'stream',
  'next',
  'return',
  // From the child, each in answer to one of those.
  'result',
  'item',
  'threw',
  // From the child, unasked.
  'started',
  'loaded',
  'not-loaded',
  'poisoned',
] as const;

export type FrameType = (typeof TYPES)[number];

export interface Frame {
  readonly type: FrameType;
  /** The call or stream that it belongs to. */
  readonly id: number;
  /** Read with `valueIn`, so that a value which cannot be read fails only its own call. */
  readonly bytes: Buffer;
}

const AT = { length: 0, id: 4, type: 10, isText: 11, value: 12 };
const ID_BYTES = AT.type - AT.id;

/** Throws where the value cannot be cloned. */
export function frame(type: FrameType, id: number, value?: unknown): Buffer {
  const body = encode(value);
  const bytes = Buffer.allocUnsafe(AT.value + Buffer.byteLength(body));
  bytes.writeUInt32LE(bytes.length, AT.length);
  bytes.writeUIntLE(id, AT.id, ID_BYTES);
  bytes[AT.type] = TYPES.indexOf(type);
  bytes[AT.isText] = Number(typeof body === 'string');
  if (typeof body === 'string') bytes.write(body, AT.value);
  else body.copy(bytes, AT.value);
  return bytes;
}

export function valueIn({ bytes }: Frame): unknown {
  return bytes[AT.isText] ? decodeText(bytes.toString('utf8', AT.value)) : decodeBytes(bytes.subarray(AT.value));
}

/** Cuts a stream of bytes into frames. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #length = 0;
  #needed = AT.value;

  /** `onFrame` gets undefined for bytes that are no frame, after which nothing more is read. */
  constructor(private readonly onFrame: (frame: Frame | undefined) => void) {}

  write(chunk: Buffer): void {
    if (this.#needed === Number.POSITIVE_INFINITY) return;
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < this.#needed) return;

    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (this.#needed = AT.value; rest.length >= AT.value; this.#needed = AT.value) {
      const type = TYPES[rest.readUInt8(AT.type)];
      this.#needed = rest.readUInt32LE(AT.length);
      if (!type || this.#needed < AT.value) {
        this.#needed = Number.POSITIVE_INFINITY;
        this.onFrame(undefined);
      }
      if (!type || rest.length < this.#needed) break;
      this.onFrame({ type, id: rest.readUIntLE(AT.id, ID_BYTES), bytes: rest.subarray(0, this.#needed) });
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#length = rest.length;
  }
}
