// The patterns of --ignore. Node's path.matchesGlob is missing or experimental in Node 20, and its `**` does not enter
// folders such as .pnpm.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { shown } from '../../arguments/options';

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

const slashed = (path: string) => path.replaceAll(sep, '/');

function toSource(glob: string): string {
  return glob.replace(/(?:\*\*\/)+|\*+|\{([^{}]*,[^{}]*)\}|[^\w/]/g, (token, choices?: string) => {
    if (choices) return `(?:${choices.split(',').map(toSource).join('|')})`;
    return WILDCARDS[token.replace(/^\*\*.*?(\/?)$/, '**$1')] ?? token.replace(/[\\^$.+()[\]{}|]/, '\\$&');
  });
}

export function checkIgnore(ignore: unknown): string[] {
  const globs: unknown[] = [ignore ?? []].flat();
  if (globs.every((glob) => typeof glob === 'string' && glob.trim())) return globs as string[];
  throw new RangeError(`ignore must be a list of patterns, such as ['**/*-vulkan'], but got ${shown(ignore)}`);
}

/**
 * A test for the paths under `root`. A pattern matches a run of whole names anywhere below `root`, or else a path as it
 * is written from the working folder, with `typedRoot` for `root`.
 */
export function ignoring(globs: string[], root: string, typedRoot: string): (path: string) => boolean {
  const flags = process.platform === 'win32' ? 'is' : 's';
  const patterns = globs.map((typed) => {
    const glob = slashed(typed.trim()).replace(/(?<=.)\/+(\*\*)?$/, '');
    const source = toSource(glob.replace(/^(\.\/)+/, ''));
    return {
      absolute: isAbsolute(glob),
      below: new RegExp(`(?:^|/)${source}(?:/|$)`, flags),
      whole: new RegExp(`^${source}(?:/|$)`, flags),
    };
  });
  return (path) =>
    patterns.some(({ absolute, below, whole }) => {
      const inside = relative(root, path);
      const typed = resolve(typedRoot, inside);
      if (absolute) return whole.test(slashed(typed)) || whole.test(slashed(path));
      // `**/build` must not match a folder that the root itself lies in.
      const fromHere = slashed(relative('.', typed));
      return below.test(slashed(inside)) || (whole.test(fromHere) && !whole.test(slashed(relative('.', typedRoot))));
    });
}
