import { createReadStream } from 'node:fs';
import { oneOf } from '../arguments/suggest';
import { printable } from '../errors/format';
import { type ExplainOptions, explainStream, explain as explainText, type Finding } from '../explain';
import { libraryIds } from '../status/catalogue';
import { type Arguments, type Command, EXIT, JSON_FLAG } from './command';
import { complain, paint, print, printJson } from './terminal';

const READ_BYTES = 2 ** 18;

function describe(finding: Finding): string {
  const where = `line ${finding.line}${finding.count > 1 ? `, ${finding.count} times` : ''}`;
  const [title, facts] =
    finding.type === 'status'
      ? [
          `${finding.name} (${finding.library} ${finding.code}): ${finding.description}`,
          [
            finding.category,
            finding.fatal && 'fatal',
            finding.ambiguous && 'ambiguous: the text allows another reading',
            where,
          ],
        ]
      : [`Missing library: ${finding.file ?? 'the text does not name it'}`, [where]];
  return `${paint('bold', printable(title))}\n  ${paint('dim', facts.filter(Boolean).join(' · '))}\n  ${printable(finding.hint)}`;
}

async function read(args: Arguments, options: ExplainOptions): Promise<{ findings: Finding[]; empty: boolean }> {
  const file = args.value('file');
  const text = args.positionals.join(' ');
  if (args.values('file').length + Number(args.positionals.length > 0) > 1)
    throw new RangeError('Give either some text or one --file');
  if (args.positionals.length > 0 && text !== '-') return { findings: explainText(text, options), empty: !text.trim() };
  if (file === undefined || file === '-') {
    if (process.stdin.isTTY) complain('paste the text, and end it with Ctrl-D');
    return explainStream(process.stdin, options);
  }
  try {
    return await explainStream(createReadStream(file, { highWaterMark: READ_BYTES }), options);
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new RangeError(`Cannot read ${file}: ${message.replace(/^\w+: |, \w+( '.*)?$/gs, '')}`) : error;
  }
}

export const explain: Command = {
  summary: 'Explain the GPU errors in a message, a log or a bare status number',
  operands: '[TEXT...]',
  flags: {
    file: { value: 'FILE', help: 'read a log; with neither this nor TEXT, standard input is read' },
    library: { value: 'ID', help: 'the library that a number or an ambiguous text is from' },
    json: JSON_FLAG,
  },
  exits: '0 something was found, 1 nothing was',
  examples: ['explain 700', 'explain -54', 'explain "CUDA error: out of memory"', 'explain --file app.log'],

  async run(args) {
    const library = args.has('library') ? oneOf('library', args.value('library'), libraryIds) : undefined;
    const { findings, empty } = await read(args, library ? { library } : {});
    if (args.has('json')) printJson(findings);
    else if (findings.length > 0) print(findings.map(describe).join('\n\n'));
    if (findings.length > 0) return EXIT.ok;
    complain(empty ? 'the input is empty' : 'no GPU status or missing library was found in the input');
    return EXIT.failed;
  },
};
