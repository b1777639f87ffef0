// Reads prototypes and types out of preprocessed C headers, and reduces each type to how it is passed.
import { execFileSync } from 'node:child_process';
import vendor from '../../vendor';

export interface Parameter {
  /** As the vendor wrote it, such as `CUdevice dev`. */
  text: string;
  name: string;
  type: string;
}

export interface Prototype {
  result: string;
  parameters: Parameter[];
}

/** These make the headers declare every version of each function under its own symbol. */
export const HEADER_FLAGS = [
  '-D__CUDA_API_VERSION_INTERNAL',
  '-DNVML_NO_UNVERSIONED_FUNC_DEFS',
  '-DCL_TARGET_OPENCL_VERSION=300',
  '-DCL_USE_DEPRECATED_OPENCL_1_0_APIS',
];

const SCALAR = /^(void|(u?int(8|16|32|64|ptr)|size)_t|((unsigned|signed|char|short|int|long|float|double) ?)+)$/;

export function preprocess(headers: string[], includeDirs = vendor.includeDirs): string {
  const input = headers.map((header) => `#include <${header}>\n`).join('');
  const args = ['-E', '-P', '-w', ...HEADER_FLAGS, ...includeDirs.map((dir) => `-I${dir}`), '-x', 'c', '-'];
  return execFileSync('cc', args, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
}

/** Splits at a separator that is outside all brackets. The body of a function ends its piece too. */
function split(text: string, separator: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const sign of text) {
    depth += Number('({'.includes(sign)) - Number(')}'.includes(sign));
    const piece = pieces[pieces.length - 1] ?? '';
    if (depth === 0 && (sign === separator || (sign === '}' && /^[^{]*\) ?\{/.test(piece)))) pieces.push('');
    else pieces[pieces.length - 1] = piece + sign;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

function parameterOf(text: string): Parameter {
  const callback = /\( ?\* ?(\w*) ?\) ?\(/.exec(text);
  if (callback) return { text, name: callback[1] ?? '', type: 'void*' };
  const [, type = text, name = '', array = ''] = /^(.*[ *])(\w+) ?(\[.*\])?$/.exec(text) ?? [];
  return { text, name, type: `${type}${array && '*'}` };
}

export class Declarations {
  readonly prototypes = new Map<string, Prototype>();
  private readonly aliases = new Map<string, string>();
  private readonly bodies = new Map<string, { keyword: string; fields: string }>();

  constructor(source: string) {
    const text = source
      .replace(/^#.*/gm, '')
      .replace(/__attribute__ ?\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)|\b(__extension__|extern)\b/g, '')
      .replace(/\s+/g, ' ');
    for (const statement of split(text, ';')) this.read(statement);
  }

  private read(statement: string): void {
    const [, keyword, tag, fields = '', aliases = ''] =
      /^(?:typedef )?(struct|union|enum) ?(\w*) ?\{(.*)\} ?([\w, ]*)/.exec(statement) ?? [];
    if (keyword) {
      for (const name of [tag, ...aliases.split(/[, ]+/)]) if (name) this.bodies.set(name, { keyword, fields });
    } else if (statement.startsWith('typedef ')) {
      const { name, type } = parameterOf(statement.slice('typedef '.length));
      if (!this.bodies.has(name)) this.aliases.set(name, type);
    } else {
      const [, result, name, list = ''] = /^([\w *]+[ *])(\w+) ?\((.*)\)$/.exec(statement) ?? [];
      const parameters = split(list, ',').filter((text) => text !== 'void');
      if (result && name) this.prototypes.set(name, { result: result.trim(), parameters: parameters.map(parameterOf) });
    }
  }

  /** The type in words that need no vendor header. `structName` names a struct, or hides it behind `void*`. */
  reduce(type: string, structName: (name: string, byValue: boolean) => string | undefined): string {
    const [, head = '', tail = ''] = /^([^*]*)(.*)$/.exec(type) ?? [];
    const stars = tail
      .replaceAll(' ', '')
      .replace(/const$/, '')
      .replaceAll('const', ' const');
    const base = head.replace(/\b(const|struct|union|enum)\b/g, '').trim();
    const constant = /\bconst\b/.test(head) && stars !== '';
    const qualified = (name: string) =>
      (constant ? (name.endsWith('*') ? `${name} const` : `const ${name}`) : name) + stars;
    if (SCALAR.test(base)) return qualified(base.replace(/^unsigned int$/, 'unsigned'));
    if (this.bodies.get(base)?.keyword === 'enum') return qualified('int');
    const named = this.bodyOf(base) && structName(base, stars === '');
    if (named) return qualified(named);
    const target = this.aliases.get(base);
    if (target === undefined || this.bodyOf(base) || target.trim().split(' ').at(-1) === base) return qualified('void');
    return qualified(this.reduce(target, structName));
  }

  private bodyOf(name: string): { keyword: string; fields: string } | undefined {
    const target = this.aliases.get(name)?.replace(/^(struct|union) /, '');
    const body = this.bodies.get(name) ?? (target && target.trim() !== name ? this.bodyOf(target.trim()) : undefined);
    return body && body.keyword !== 'enum' ? body : undefined;
  }

  /** A struct's body with its fields reduced, and the structs within it written out. */
  layout(name: string): string {
    const { keyword = '', fields = '' } = this.bodyOf(name) ?? {};
    return this.reduceBody(keyword, fields);
  }

  private reduceBody(keyword: string, fields: string): string {
    const reduced = split(fields, ';').map((field) => {
      const [, inner, body = '', name] = /^(struct|union) ?\{(.*)\} ?(\w*)$/.exec(field) ?? [];
      if (inner) return `${this.reduceBody(inner, body)} ${name};`;
      const [, type = '', names] = /^(.*?[ *])(\w+ ?(?:\[.*\]|(?:, ?\w+)*))$/.exec(field) ?? [];
      return `${this.reduce(type, (struct, byValue) => (byValue ? this.layout(struct) : undefined))} ${names};`;
    });
    return `${keyword} { ${reduced.join(' ')} }`;
  }
}
