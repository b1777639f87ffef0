import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkOptions, checkTimeout, shown } from '../arguments/options';
import type { Policy } from './supervisor';
import type { Environment, SuperviseOptions } from './types';

const DEFAULT_MAX_RESTARTS = 3;

function pathOf(file: unknown): string {
  // A URL of another realm is no instance of this one's.
  const text = typeof file === 'string' ? file : (file as URL | undefined)?.href;
  if (typeof text !== 'string' || !text.trim() || (text !== file && !text.startsWith('file:')))
    throw new TypeError(`supervise needs the path or the file URL of a module, but got ${shown(text ?? file)}`);
  return text.startsWith('file:') ? fileURLToPath(text) : resolve(text);
}

function checkEnvironment(what: string, env: unknown): Environment {
  if (Object.prototype.toString.call(env) !== '[object Object]')
    throw new TypeError(`${what} must be an object of environment variables, but got ${shown(env)}`);
  for (const [name, value] of Object.entries(env as object)) {
    if (!['string', 'number', 'boolean', 'undefined'].includes(typeof value))
      throw new TypeError(`${name} in ${what} must be a string, or undefined to unset it, but got ${shown(value)}`);
    if (`${name}${value}`.includes('\0')) throw new TypeError(`${shown(name)} in ${what} has a NUL character`);
  }
  const entries = Object.entries(env as object).map(([name, value]) => [
    name,
    value === undefined ? value : `${value}`,
  ]);
  return Object.fromEntries(entries);
}

export function policyOf(file: unknown, options: SuperviseOptions): Policy {
  const module = pathOf(file);
  checkOptions('supervise', options, ['env', 'timeoutMs', 'maxRestarts', 'fallbacks', 'onRestart']);
  const { env = {}, timeoutMs, maxRestarts = DEFAULT_MAX_RESTARTS, fallbacks = [], onRestart } = options;
  if (!(Number.isInteger(maxRestarts) || maxRestarts === Infinity) || maxRestarts < 0)
    throw new RangeError(`maxRestarts must be a whole number, 0 or more, or Infinity, but got ${shown(maxRestarts)}`);
  if (!Array.isArray(fallbacks))
    throw new TypeError(`fallbacks must be an array such as [{ GPU: 'vulkan' }], but got ${shown(fallbacks)}`);
  if (onRestart !== undefined && typeof onRestart !== 'function')
    throw new TypeError(`onRestart must be a function, but got ${shown(onRestart)}`);
  return {
    module,
    env: checkEnvironment('env', env),
    timeoutMs: timeoutMs === undefined ? undefined : checkTimeout(timeoutMs),
    maxRestarts,
    fallbacks: Array.from(fallbacks, (fallback, index) => checkEnvironment(`fallbacks[${index}]`, fallback)),
    onRestart,
  };
}
