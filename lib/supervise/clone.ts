// Structured clone, to bytes and back.
import { nodeModule } from '../node-modules';

/** Beyond these, V8's serialiser is as quick as JSON. It only takes long to set up. */
const MAX_JSON = { values: 100, text: 4096 };

/** Whether a value is small, and JSON gives back just what a structured clone would. */
function isSmallJson(value: unknown, seen: unknown[]): boolean {
  if (seen.length >= MAX_JSON.values) return false;
  if (typeof value !== 'object' || value === null) {
    seen.push(null);
    if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
    return typeof value === 'string' ? value.length <= MAX_JSON.text : typeof value === 'boolean' || value === null;
  }
  if (seen.includes(value)) return false;
  seen.push(value);
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Array.prototype) {
    const items = value as unknown[];
    const isDense = items.length < MAX_JSON.values && !items.includes(undefined);
    if (!isDense || Object.keys(items).length !== items.length) return false;
  } else if (prototype !== Object.prototype) return false;
  return Object.values(value).every((item) => isSmallJson(item, seen));
}

/** JSON, or nothing for undefined, where that gives back the same value. */
export function encodeText(value: unknown): string | undefined {
  if (value === undefined) return '';
  return isSmallJson(value, []) ? JSON.stringify(value) : undefined;
}

/** Leaves `room` bytes free at the start, which saves a copy. Throws where the value cannot be cloned. */
export function encodeBytes(value: unknown, room = 0): Buffer {
  const v8 = nodeModule('v8');
  // Bun has a serialiser of its own, without these classes.
  if (process.versions.bun) return Buffer.concat([Buffer.alloc(room), v8.serialize(value)]);
  const writer = new v8.DefaultSerializer();
  writer.writeRawBytes(Buffer.allocUnsafe(room));
  writer.writeHeader();
  writer.writeValue(value);
  return writer.releaseBuffer();
}

export const decodeText = (text: string): unknown => (text ? JSON.parse(text) : undefined);

/** Node gives a view into the message, where its `buffer` holds other bytes too. */
function withOwnBuffer(view: ArrayBufferView): ArrayBufferView {
  const { buffer, byteOffset, byteLength } = view;
  if (byteLength === buffer.byteLength) return view;
  const own = buffer.slice(byteOffset, byteOffset + byteLength);
  return Buffer.isBuffer(view) ? Buffer.from(own) : Reflect.construct(view.constructor, [own]);
}

function readerClass(v8: typeof import('node:v8')) {
  const readView = Reflect.get(v8.DefaultDeserializer.prototype, '_readHostObject');
  return class extends v8.DefaultDeserializer {
    _readHostObject(): ArrayBufferView {
      return withOwnBuffer(readView.call(this));
    }
  };
}

let Reader: ReturnType<typeof readerClass> | undefined;

/** The value shares no memory with the bytes. */
export function decodeBytes(bytes: Buffer): unknown {
  const v8 = nodeModule('v8');
  if (process.versions.bun) return v8.deserialize(bytes);
  Reader ??= readerClass(v8);
  const reader = new Reader(bytes);
  reader.readHeader();
  return reader.readValue();
}
