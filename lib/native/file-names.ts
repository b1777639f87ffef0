// A Unix file name is bytes, and need not be UTF-8. In a string, each high byte of such a name is kept as a lone
// surrogate from U+DC80 to U+DCFF, so that node:path works on it and the file can still be opened.

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE_OFFSET = 0xdc00;

export function decodePath(bytes: Buffer): string {
  const decodeName = (name: string) => {
    const text = Buffer.from(name, 'latin1').toString();
    if (Buffer.from(text).toString('latin1') === name) return text;
    return name.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE_OFFSET + byte.charCodeAt(0)));
  };
  return bytes.toString('latin1').split('/').map(decodeName).join('/');
}

/** A path in the form that node:fs takes. */
export function encodePath(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const toBytes = (part: string, index: number) =>
    index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_OFFSET) : Buffer.from(part);
  return Buffer.concat(path.split(ESCAPED_BYTE).map(toBytes));
}

/** Text with such names in it, for people. Latin-1 is their likeliest encoding. */
export const readableNames = (text: string) =>
  text.replace(/[\udc80-\udcff]/gu, (escaped) => String.fromCharCode(escaped.charCodeAt(0) - ESCAPE_OFFSET));
