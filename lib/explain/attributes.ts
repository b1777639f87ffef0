import { clip } from '../errors/kinds';
import { attempt } from '../errors/plain';
import { validFacts } from '../status/facts';
import { fromError } from './from-error';

const FIELDS = ['name', 'code', 'problem', 'library', 'call', 'category', 'fatal', 'hint', 'log', 'mock'];
/** A build log can have megabytes, and a collector drops a whole event that is too large. */
const MAX_TEXT = 16_384;

/**
 * An error's fields and facts as flat attributes, such as `'gpu.error.category'`, for a span, a log line or a report.
 * Another tool's error is read with `fromError`, and what is no GPU failure has no attributes.
 * @example span.setAttributes(toAttributes(error));
 */
export function toAttributes(error: unknown): Record<string, string | number | boolean> {
  const known = fromError(error);
  if (!known) return {};
  const fields = FIELDS.map((key) => [key, attempt(() => Reflect.get(known, key))] as const);
  const facts = Object.entries(validFacts(known.facts) ?? {});
  return Object.fromEntries(
    [...fields, ...facts]
      .filter(([, value]) => value !== '' && ['string', 'number', 'boolean'].includes(typeof value))
      .map(([key, value]) => [`gpu.error.${key}`, typeof value === 'string' ? clip(value, MAX_TEXT) : value]),
  );
}
