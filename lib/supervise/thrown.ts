// How what a module throws gets to its supervisor. A structured clone of an error has lost its class and its fields.
import { types } from 'node:util';
import { defineHidden, isGpuError } from '../errors/gpu-error';
import { attempt, isError, type SerializedError } from '../errors/plain';
import { reviveError, serializeError } from '../errors/serialize';
import { encodeBytes } from './clone';

/** The classes that mean a mistake in the program, whatever the GPU did meanwhile. */
const PROGRAMMING_ERRORS = { TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError };
const BUILT_IN = { ...PROGRAMMING_ERRORS, AggregateError };

export type Thrown =
  | { value: unknown }
  | {
      error: SerializedError;
      /** The built-in class that it has or extends. */
      builtIn: keyof typeof BUILT_IN | undefined;
      /** The fields that a structured clone keeps and JSON does not. */
      fields: Record<string, unknown>;
    };

const isBeyondJson = (value: unknown) =>
  typeof value === 'bigint' ||
  (typeof value === 'number' && !Number.isFinite(value)) ||
  [types.isDate, types.isRegExp, types.isMap, types.isSet, types.isAnyArrayBuffer, ArrayBuffer.isView].some((is) =>
    is(value),
  );

const canClone = (value: unknown) => attempt(() => encodeBytes(value).length > 0) === true;

export function packThrown(thrown: unknown): Thrown {
  if (!isError(thrown)) {
    return canClone(thrown) ? { value: thrown } : packThrown(new TypeError('What was thrown cannot be cloned'));
  }
  const fields = Object.keys(thrown).map((key) => [key, attempt(() => Reflect.get(thrown, key))] as const);
  return {
    error: serializeError(thrown),
    builtIn: (Object.keys(BUILT_IN) as (keyof typeof BUILT_IN)[]).find((name) => thrown instanceof BUILT_IN[name]),
    fields: Object.fromEntries(fields.filter(([, value]) => isBeyondJson(value) && canClone(value))),
  };
}

export function unpackThrown(thrown: Thrown): unknown {
  if ('value' in thrown) return thrown.value;
  const { name, message } = thrown.error;
  const error = reviveError({ ...thrown.error, name: String(name), message: String(message) });
  if (thrown.builtIn) {
    Object.setPrototypeOf(error, BUILT_IN[thrown.builtIn].prototype);
    // With the class, the name is either inherited again or has to stay.
    Reflect.deleteProperty(error, 'name');
    if (error.name !== name) error.name = name;
  }
  return Object.assign(error, thrown.fields);
}

export const isProgrammingError = (error: unknown) =>
  Object.values(PROGRAMMING_ERRORS).some((errorClass) => error instanceof errorClass) ||
  (isError(error) && !isGpuError(error) && error.name === 'AssertionError');

/** Puts words in front of an error's message, also in its stack. */
export function prefixed<T extends Error>(prefix: string, error: T): T {
  const { message, stack } = error;
  defineHidden(error, 'message', `${prefix}: ${message}`);
  if (message && typeof stack === 'string')
    defineHidden(
      error,
      'stack',
      stack.replace(`: ${message}`, () => `: ${error.message}`),
    );
  return error;
}
