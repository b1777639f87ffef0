import { inspect, stripVTControlCharacters } from 'node:util';
import { isGpuError } from './gpu-error';
import { attempt, isError } from './plain';

/** Of a longer chain of causes, this many are shown at each end. */
const SHOWN_AT_EACH_END = 32;
/** A getter can invent causes without end. */
const MAX_ERRORS = 100_000;
const MAX_NESTING = 64;

// Spelled out, because \p{…} would load Unicode's tables during `require`. The wide ones turn the writing direction.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is to find
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/** Text that is safe on a terminal: no escape sequences, and no control characters but tab and newline. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROLS, '');
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

const field = (error: unknown, key: string) => attempt(() => Reflect.get(error as object, key));

const textOf = (value: unknown) => String(attempt(() => (typeof value === 'string' ? value : inspect(value))));

const isReadableError = (value: unknown) => attempt(() => isError(value)) === true;

function describe(error: unknown): string[] {
  if (!isReadableError(error)) return [textOf(error)];
  const text = (key: string) => textOf(field(error, key) ?? '');
  if (attempt(() => isGpuError(error)) !== true) return [`${text('name')}: ${text('message')}`];
  const className = textOf(field(field(error, 'constructor'), 'name'));
  return [
    `${field(error, 'mock') ? '[mock] ' : ''}${className}: ${text('message')}`,
    text('file') && `  at: ${text('file')}:${text('line')}`,
    field(error, 'fatal') === true ? '  fatal: the context is lost, and a retry in it cannot work' : '',
    text('hint') && `  hint: ${text('hint')}`,
    text('log') && `  log:\n${indent(text('log').trimEnd(), 4)}`,
  ].filter(Boolean);
}

/** The errors of an AggregateError. Each list is shown once, so that no cycle is followed. */
function innerErrors(error: unknown, expanded: Set<unknown>, depth: number): string[] {
  const errors = isReadableError(error) && attempt(() => (error as AggregateError).errors.slice(0));
  if (!Array.isArray(errors) || errors.length === 0) return [];
  if (expanded.has(error)) return ['  [its errors are shown above]'];
  if (depth === MAX_NESTING || expanded.size === MAX_ERRORS) return ['  [its errors are truncated]'];
  expanded.add(error);
  return errors.map((inner) => indent(chainOf(inner, expanded, depth + 1), 2));
}

function chainOf(error: unknown, expanded: Set<unknown>, depth: number): string {
  // A set visits what is added while it is iterated, and only once, so that a cycle ends.
  const chain = new Set([error]);
  for (const link of chain) {
    const cause = isReadableError(link) ? field(link, 'cause') : undefined;
    if (cause !== undefined && chain.size < MAX_ERRORS) chain.add(cause);
  }
  const links = [...chain];
  const omitted = links.length - 2 * SHOWN_AT_EACH_END;
  if (omitted > 1) links.splice(SHOWN_AT_EACH_END, omitted, `[${omitted} causes truncated]`);
  return links
    .map((link) => [...describe(link), ...innerErrors(link, expanded, depth)].join('\n'))
    .join('\ncaused by: ');
}

/**
 * An error in several lines for people: message, hint, log and causes. It takes anything that was thrown.
 * @example logger.error(formatError(error));
 */
export function formatError(error: unknown): string {
  return printable(chainOf(error, new Set(), 0));
}

/**
 * Writes {@link formatError} to standard error.
 * @example main().catch(printError);
 */
export function printError(error: unknown): void {
  console.error('%s', formatError(error));
}
