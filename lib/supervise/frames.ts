// What a supervisor and its child say to each other on descriptor 3. The standard streams stay the module's own.
import { decodeBytes, decodeText, encodeBytes, encodeText } from './clone';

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
  const text = encodeText(value);
  const isText = text !== undefined;
  const bytes = isText ? Buffer.allocUnsafe(AT.value + Buffer.byteLength(text)) : encodeBytes(value, AT.value);
  bytes.writeUInt32LE(bytes.length, AT.length);
  bytes.writeUIntLE(id, AT.id, ID_BYTES);
  bytes[AT.type] = TYPES.indexOf(type);
  bytes[AT.isText] = Number(isText);
  if (isText) bytes.write(text, AT.value);
  return bytes;
}

export function valueIn({ bytes }: Frame): unknown {
  return bytes[AT.isText] ? decodeText(bytes.toString('utf8', AT.value)) : decodeBytes(bytes.subarray(AT.value));
}

/** Cuts a stream of bytes into frames. A frame may be a view of the chunk that ends it, and of no earlier one. */
export class FrameReader {
  /** The header or the frame that the next chunk goes on with. */
  #partial: { bytes: Buffer; filled: number } | undefined;
  #broken = false;

  /** `onFrame` gets undefined for bytes that are no frame, after which nothing more is read. */
  constructor(private readonly onFrame: (frame: Frame | undefined) => void) {}

  write(chunk: Buffer): void {
    for (let at = 0; at < chunk.length && !this.#broken; ) {
      const partial = this.#partial;
      if (!partial) at += this.#take(at > 0 ? chunk.subarray(at) : chunk);
      else {
        const copied = chunk.copy(partial.bytes, partial.filled, at);
        at += copied;
        partial.filled += copied;
        if (partial.filled === partial.bytes.length) this.#take(partial.bytes);
      }
    }
  }

  /** Hands over the frame at the start of the bytes, or keeps what there is of it. Returns how many bytes it used. */
  #take(bytes: Buffer): number {
    const hasHeader = bytes.length >= AT.value;
    const length = hasHeader ? bytes.readUInt32LE(AT.length) : AT.value;
    const type = TYPES[bytes[AT.type] ?? -1];
    this.#partial = undefined;
    if (hasHeader && (!type || length < AT.value)) {
      this.#broken = true;
      this.onFrame(undefined);
    } else if (type && bytes.length >= length) {
      const own = bytes.length > length ? bytes.subarray(0, length) : bytes;
      this.onFrame({ type, id: bytes.readUIntLE(AT.id, ID_BYTES), bytes: own });
    } else {
      const whole = Buffer.allocUnsafe(length);
      this.#partial = { bytes: whole, filled: bytes.copy(whole) };
    }
    return Math.min(length, bytes.length);
  }
}
