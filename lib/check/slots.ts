// The one-element arrays into which a wrapped function writes a value or a status.
import { shown } from '../arguments/options';

export type Slot = { [index: number]: unknown };

type TypedArrayClass = new (length: number) => Slot;

/** No OpenCL status has this value, so it shows that a typed slot was not written. */
const UNWRITTEN = 0x7fffffff;

const plainSlot = (): Slot => [null];

export const isUnwritten = (slot: Slot) => slot[0] === null || slot[0] === UNWRITTEN;

/** Whether a function is from the FFI of Bun or Deno, which refuse a plain array. Deno's have no name of their own. */
function needsTypedSlot(fn: { name: string }): boolean {
  if (process.versions.bun) return 'native' in fn;
  return Boolean(process.versions.deno) && !('prototype' in fn) && (fn.name === 'value' || isAnonymousNative(fn));
}

const isAnonymousNative = (fn: { name: string }) => fn.name === '' && String(fn).includes('[native code]');

function typedArrayClass(given: unknown): TypedArrayClass {
  if (typeof given === 'function' && 'BYTES_PER_ELEMENT' in given) return given as unknown as TypedArrayClass;
  throw new TypeError(`slot must be a typed array's class, such as Int32Array, but got ${shown(given)}`);
}

export function outSlots(fn: { name: string }, option: unknown): () => Slot {
  if (option !== undefined) {
    const SlotClass = typedArrayClass(option);
    return () => new SlotClass(1);
  }
  return needsTypedSlot(fn) ? refuseUntypedSlot : plainSlot;
}

/** These FFIs do not say what a parameter points to, and a guess would give wrong values. */
function refuseUntypedSlot(): never {
  throw new TypeError(
    "This FFI needs a typed array as the out slot. Give wrapOut the value's type: { slot: Int32Array } for an int, " +
      'or { slot: BigUint64Array } for a handle, an address or a size.',
  );
}

export function errcodeSlots(fn: { name: string }, option: unknown): () => Slot {
  if (option !== undefined && typedArrayClass(option).name !== 'Int32Array')
    throw new TypeError(`errcode_ret is a 32-bit int, so slot must be Int32Array, but got ${shown(option)}`);
  return option !== undefined || needsTypedSlot(fn) ? () => Int32Array.of(UNWRITTEN) : plainSlot;
}
