import { parseArgs } from 'node:util';
import { unknownName } from '../arguments/suggest';

export const EXIT = { ok: 0, failed: 1, usage: 2, unavailable: 3 };

export interface Flag {
  /** What its value is called in the help. Without one it is a switch. */
  value?: string;
  help: string;
}

export interface Arguments {
  has(flag: string): boolean;
  /** The last value that was given. */
  value(flag: string): string | undefined;
  values(flag: string): string[];
  positionals: string[];
}

export interface Command {
  summary: string;
  /** What follows the options. Without it, nothing may. */
  operands?: string;
  /** The first operand ends the options, because the rest belongs to another program. */
  forwards?: true;
  flags: Record<string, Flag>;
  exits: string;
  examples: string[];
  /** Returns the exit status. Bad usage is a RangeError. */
  run(args: Arguments): Promise<number> | number;
}

export const JSON_FLAG: Flag = { help: 'print the result as JSON, and nothing else' };

export function parse(command: Command, argv: string[]): Arguments {
  const flags: Record<string, Flag> = { ...command.flags, help: { help: '' } };
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' } as const]),
  );
  // A negative status, or a pasted line that starts with a dash, is text. The parser sees a stand-in for it.
  const args = argv.map((arg) => (/^-(\d|[^=]*\s)/.test(arg) ? 'text' : arg === '-h' ? '--help' : arg));
  const given = new Map<string, string[]>();
  const positionals: string[] = [];
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      if (!command.operands) throw new RangeError(`Unexpected argument ${JSON.stringify(argv[token.index])}`);
      positionals.push(...argv.slice(token.index, command.forwards ? undefined : token.index + 1));
      if (command.forwards) break;
    } else if (token.kind === 'option') {
      const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
      if (!flag)
        throw unknownName(
          'option',
          argv[token.index]?.split('=')[0],
          Object.keys(flags).map((name) => `--${name}`),
        );
      const value = token.inlineValue === false ? argv[token.index + 1] : token.value;
      if (flag.value && (!value || (!token.inlineValue && value.startsWith('--'))))
        throw new RangeError(`--${token.name} needs a value: ${flag.value}`);
      if (!flag.value && value !== undefined) throw new RangeError(`--${token.name} takes no value`);
      given.set(token.name, [...(given.get(token.name) ?? []), value ?? '']);
    }
  }
  return {
    has: (flag) => given.has(flag),
    value: (flag) => given.get(flag)?.at(-1),
    values: (flag) => given.get(flag) ?? [],
    positionals,
  };
}
