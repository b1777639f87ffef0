import { shown } from '../arguments/options';

/** What Bun, Deno and ffi-napi call the functions that they put around a C function. */
const WRAPPER_NAMES = ['wrap', 'value', 'proxy'];

/** koffi keeps the C function's name in `info`, and Bun in `native`. */
type Binding = { name: string; info?: { name?: string }; native?: { name?: string } };

function nameOfFunction({ name, info, native }: Binding): string | undefined {
  const own = String(name ?? '').replace(/^(bound )+/, '');
  return info?.name || native?.name || (WRAPPER_NAMES.includes(own) ? undefined : own) || undefined;
}

/** A call's name, also where the function itself or something else was given. That mistake must not hide a failure. */
export function callName(call: unknown): string | undefined {
  if (typeof call === 'string' || call === undefined) return call;
  if (typeof call === 'function') return nameOfFunction(call);
  return call === null ? undefined : shown(call);
}
