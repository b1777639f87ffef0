/** The value of --timeout. */
export function readTimeout(text: string | undefined): number | undefined {
  if (text !== undefined && !/^\s*\d+\s*$/.test(text))
    throw new RangeError(`--timeout takes a number of milliseconds, not ${JSON.stringify(text)}`);
  return text === undefined ? undefined : Number(text);
}
