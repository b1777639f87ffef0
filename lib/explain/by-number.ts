import { type LibraryId, libraryIds } from '../status/catalogue';
import { asStatus } from '../status/codes';
import { codeOf, nameOf } from '../status/describe';
import { isCuda, type StatusClue } from './clue';
import type { Mention } from './mentions';
import { notesByName, oldNumberings } from './old-numbering';
import { matchesOf, textBefore } from './patterns';

/** A number that a line gives as the status of something that it mentions. */
interface Numbered {
  readonly mention: Mention;
  readonly value: number;
}

// Not "2 devices", "12.4" or "100%".
const endsThere =
  /^(?:\s*$|[.,](?!\d)|\s*[^\w\s.,%#/]|\s{2}|\s(?:at|in|on|from|when|while|during|for|after|vs|cu\w+|cl\w+)\b)/i;
// Words may follow "error 2" and "code: 2", which count nothing, where "error: 2" can start a sentence.
const announced = /(?:\berror #?|\bcode[ :=]{1,3}|(?:err|fail)\w*\W{1,3}(?=-))-?$/i;
const otherQuantity = /\b(?:index|id|layers|size|count|version|value)$/i;
const statusWord = /err|fail|exception|return|result|status|code|assert/i;
const foreignBefore = /(?:exit(?:ed)?|http|os|win|signal|errno)[\w ]{0,18}\W{0,3}$|status code\W{0,3}$/i;
// A failure to load or install a library comes with the system's or the installer's number.
const notItsOwnFailure = /\b(?:(?:load|open|find)(?:ing)?|(?:build|install|download)(?:ing)?(?: \w+ for)?) $/i;
// These answer with a count or a version, and programs print that answer in the same words.
const answersWithNumber = /Count|Version|GetDevice$/;

/** Shapes in which the number does not follow the name. Each holds for the first mention that it accepts. */
const shapes: readonly { pattern: RegExp; accepts: (mention: Mention, at: number, line: string) => boolean }[] = [
  // glog's CHECK_EQ, with the success value on either side
  {
    pattern: /\((?<=success.{0,60})(?:0 vs\. (-?\d+)|(-?\d+) vs\. 0)(?=\))/gi,
    accepts: (mention, at) => mention.end < at,
  },
  // numba
  { pattern: /\[(\d+)(?=\] Call to cu)/g, accepts: (mention, at) => Boolean(mention.call) && mention.start > at },
  {
    pattern: /\b(?:error|code|status)[ :=]{0,3}(\d+)(?= (?:in|from|at|when calling|calling) (?:cu|nv|nccl))/gi,
    accepts: (mention, at) => Boolean(mention.call) && mention.start > at,
  },
  {
    pattern: /\b(?:error|err|error[ _]?code|code|result)[ :=(]{1,3}(\d+)/gi,
    accepts: (mention, at) => Boolean(mention.call) && mention.end < at,
  },
  // "Failed to allocate CUDA buffer: error 2", "NVML: cannot read the fan, error 999"
  {
    pattern: /[:,(] ?(?:error|err|error[ _]?code)[ :=]{1,3}(\d+)/gi,
    accepts: (mention, at, line) => mention.reports && mention.end < at && !line.slice(mention.end, at).includes('/'),
  },
  // "failed to create cuFFT batched plan: 2"
  {
    pattern: /\b(?:plan|handle|stream|context|event|routine|api|driver|runtime)(?:: ?| \()(\d+)(?=[)"]|\.?\s*$)/gi,
    accepts: (mention, at) => mention.reports && mention.start <= at,
  },
  // Few other things are negative, so OpenCL need only be named somewhere on a line that reports a failure.
  {
    pattern: /(?:(?:error|err|code|status|returned|res(?:ult)?|ret|failed|with)[ :=(#[]{1,4}|[:!] | \()(-\d+)(?!:\w)/gi,
    accepts: (mention, at, line) =>
      mention.library === 'opencl' &&
      !otherQuantity.test(textBefore(line, at, 20)) &&
      /err|fail|could ?n|can ?n|can't|unable|enqueue/i.test(line),
  },
];

/** A decimal or hexadecimal number with an optional minus. */
const parseNumber = (text: string) => (text.startsWith('-') ? -Number(text.slice(1)) : Number(text));

function isStatusAt(line: string, start: number, end: number): boolean {
  const before = textBefore(line, start, 40);
  const after = line.slice(end, end + 40);
  const negative = line[start] === '-';
  if (foreignBefore.test(before) && !(negative && /status code/i.test(before))) return false;
  return endsThere.test(after) || (after.startsWith(' ') && announced.test(negative ? `${before}-` : before));
}

function numberAfter(mention: Mention, line: string): number | undefined {
  const { call, number } = mention;
  if (!number || !isStatusAt(line, number.start, number.end)) return undefined;

  const value = parseNumber(line.slice(number.start, number.end));
  const gap = line.slice(mention.end, number.start);
  // A dash that joins, as in "error-2" or "cuda-12", is no minus, and CUDA has no negative status.
  if (value < 0 && /\w$/.test(gap || 'a')) return undefined;
  if (call && answersWithNumber.test(call) && !/err|fail/i.test(gap) && [1, 2, 4, 8].includes(value)) return undefined;
  // The last word must announce a status: "CUDA error on line 2" and "NCCL failed in 3" do not.
  if (/\b(?:at|in|on|to|of|line|device|memory|kernel)\W*$/i.test(gap)) return undefined;
  const before = textBefore(line, mention.start, 40);
  if (!call && value > 0 && notItsOwnFailure.test(before)) return undefined;
  if (statusWord.test(gap) || /gpuassert/i.test(line.slice(mention.start, mention.end))) return value;
  const failedBefore = /err|fail/i.test(before);
  if (call) return value < 0 || ((failedBefore || /Init|Create/.test(call)) && /[:=>]/.test(gap)) ? value : undefined;
  return failedBefore && /^(?: \w+)?: $/.test(gap) ? value : undefined;
}

/** The numbers that a line gives as statuses. A number with no library or call to hold on to is none. */
export function numbersIn(line: string, mentions: readonly Mention[]): Numbered[] {
  const found = new Map<number | undefined, Numbered>();
  for (const mention of mentions) {
    const value = numberAfter(mention, line);
    // Of several mentions before one number, a call knows best and then the nearest.
    const at = mention.number?.start;
    if (value && !found.get(at)?.mention.call) found.set(at, { mention, value });
  }
  if (found.size > 0 || mentions.length === 0) return [...found.values()];

  for (const { pattern, accepts } of shapes) {
    for (const match of matchesOf(pattern, line)) {
      const written = match[1] ?? match[2] ?? '';
      const start = match.index + match[0].lastIndexOf(written);
      const mention = mentions.find((candidate) => accepts(candidate, match.index, line));
      if (mention && isStatusAt(line, start, start + written.length)) return [{ mention, value: Number(written) }];
    }
  }
  return [];
}

function current(library: LibraryId, value: number): StatusClue[] {
  const code = asStatus(library, value);
  return code && nameOf(library, code) ? [{ type: 'status', library, code }] : [];
}

function former(library: LibraryId, value: number): StatusClue[] {
  const numbering = oldNumberings[library];
  const name = numbering?.names[value];
  if (!numbering || !name) return [];
  const note = [`In ${numbering.release}, this status had the number ${value}.`, notesByName[name]].join(' ').trim();
  return [{ type: 'status', library, code: codeOf(library, name) as number, note }];
}

const doubtfulIfSeveral = (clues: StatusClue[]) => clues.map((clue) => ({ ...clue, doubtful: clues.length > 1 }));

/** What a number means in a library, or with `shared` in the driver or the runtime. */
export function statusesOf(library: LibraryId, value: number, shared: boolean): StatusClue[] {
  const asked: readonly LibraryId[] = shared && isCuda(library) ? ['cudart', 'cuda'] : [library];
  const today = asked.flatMap((id) => current(id, value));
  const readings = today.slice(0, 1).map((clue) => ({ ...clue, shared: today.length > 1 }));
  const old = asked.flatMap((id) => former(id, value));
  // Where an old number is in use again, its new status is rare, except for the runtime's "driver shutting down".
  return doubtfulIfSeveral(value === 4 ? [...readings, ...old] : [...old, ...readings]);
}

/** The statuses that an input of one number can be, or undefined for any other input. */
export function readBareNumber(text: string, library: LibraryId | undefined): StatusClue[] | undefined {
  const written = /^(?:\+|(-) ?)?(0x[\da-f]+|\d+)$/i.exec(text.trim());
  if (!written) return undefined;
  const value = parseNumber(`${written[1] ?? ''}${written[2]}`);
  const clues = (library ? [library] : libraryIds).flatMap((id) => current(id, value));
  return library && clues.length === 0 ? former(library, value) : doubtfulIfSeveral(clues);
}
