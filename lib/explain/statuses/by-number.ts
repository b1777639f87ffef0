import { type LibraryId, libraryIds } from '../../status/catalogue';
import { asStatus, isSuccess } from '../../status/codes';
import { codeOf, nameOf } from '../../status/describe';
import { isCuda, type StatusMatch } from '../match';
import { anyWord, lazy, matchesOf, textBefore } from '../patterns';
import { fieldAt } from './fields';
import { notesByName, oldNumberings } from './old-numbering';
import type { Reference } from './references';
import { STATUS_WORDS } from './vocabulary';

/** A number that a line gives as the status of something that it names. */
interface NumberMatch {
  readonly reference: Reference;
  readonly value: number;
}

// Not "2 devices", "12.4" or "100%".
const endsThere =
  /^(?:\s*$|[.,](?!\d)|\s*[^\w\s.,%#/]|\s{2}|\s(?:at|in|on|from|when|while|during|for|after|vs|cu\w+|cl\w+)\b)/i;
// Words may follow "error 2" and "code: 2", which count nothing, where "error: 2" can start a sentence.
const announced = /(?:\berror #?|\bcode[ :=]{1,3}|(?:err|fail)\w*\W{1,3}(?=-))-?$/i;
/** A line without this has no status number: one that is not zero, no part of a time or an id, and no amount. */
export const statusNumber =
  /(?:\W|^|error|code)\d(?<!\w-\d|\d[.:/]\d)(?:x[\da-f]+|\d+|(?<!0))(?![\w%/]|[.:-]\d| ?(?:ms|[KMG]i?B|bytes|tokens)\b)/i;
const otherQuantity = /\b(?:index|id|layers|size|count|version|value)$/i;
const statusWord = /err|fail|exception|return|result|status|code|assert/i;
const foreignBefore = /(?:exit(?:ed)?|http|os|win|signal|errno)[\w ]{0,18}\W{0,3}$|status code\W{0,3}$/i;
// A failure to load or install a library comes with the system's or the installer's number.
const notItsOwnFailure = /\b(?:(?:load|open|find)(?:ing)?|(?:build|install|download)(?:ing)?(?: \w+ for)?) $/i;
// These answer with a count or a version, and programs print that answer in the same words.
const answersWithNumber = /Count|Version|GetDevice$/;
// "errors: 2" and "failed: 2, passed: 9" count something.
const countBefore = /(?:errors|failures|fails|results|codes)\W*$/i;
const countAfter = /^[,;| ]+(?:passed|skipped|succeeded|warnings?|total)\b/i;
const httpStatus = /^(?:20[0-46]|30[0-4]|40\d|429|50[0-4])$/;
const statusKey = /^\W*(?:\w*(?:err|error|code|status)|result|ret\w*)\W+$/i;
const anyStatusWord = lazy(() => anyWord(STATUS_WORDS));
/** A call that shows one of these can be followed by its status with no word to announce it. */
export const needsNoStatusWord = /(?<!\w)-\d|Init|Create/;

/** Shapes in which the number does not follow the name. Each holds for the first reference that it accepts. */
const shapes: readonly { pattern: RegExp; accepts: (reference: Reference, at: number, line: string) => boolean }[] = [
  // glog's CHECK_EQ, with the success value on either side
  {
    pattern: /\((?<=success.{0,60})(?:0 vs\. (-?\d+)|(-?\d+) vs\. 0)(?=\))/gi,
    accepts: (reference, at) => reference.end < at,
  },
  // numba
  { pattern: /\[(\d+)(?=\] Call to cu)/g, accepts: (reference, at) => Boolean(reference.call) && reference.start > at },
  {
    pattern: /\b(?:error|code|status)[ :=]{0,3}(\d+)(?= (?:in|from|at|when calling|calling) (?:cu|nv|nccl))/gi,
    accepts: (reference, at) => Boolean(reference.call) && reference.start > at,
  },
  {
    pattern: /\b(?:error|err|error[ _]?code|code|result)[ :=(]{1,3}(\d+)/gi,
    accepts: (reference, at) => Boolean(reference.call) && reference.end < at,
  },
  // "Failed to allocate CUDA buffer: error 2", "NVML: cannot read the fan, error 999"
  {
    pattern: /[:,(] ?(?:error|err|error[ _]?code)[ :=]{1,3}(\d+)/gi,
    accepts: (reference, at, line) =>
      reference.reports && reference.end < at && !line.slice(reference.end, at).includes('/'),
  },
  // "failed to create cuFFT batched plan: 2"
  {
    pattern: /\b(?:plan|handle|stream|context|event|routine|api|driver|runtime)(?:: ?| \()(\d+)(?=[)"]|\.?\s*$)/gi,
    accepts: (reference, at) => reference.reports && reference.start <= at,
  },
  // Few other things are negative, so OpenCL or Vulkan need only be named somewhere on a line that reports a failure.
  {
    pattern: /(?:(?:error|err|code|status|returned|res(?:ult)?|ret|failed|with)[ :=(#[]{1,4}|[:!] | \()(-\d+)(?!:\w)/gi,
    accepts: (reference, at, line) =>
      (reference.library === 'opencl' || (reference.library === 'vulkan' && reference.reports)) &&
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

/** Services and builds name a library beside numbers of their own: HTTP statuses, counts, flags and other fields. */
function belongsTo({ call, shared, field, failed }: Reference, line: string, start: number, end: number): boolean {
  const written = line.slice(start, end);
  const before = textBefore(line, start, 40);
  if (countBefore.test(before) || countAfter.test(line.slice(end, end + 20))) return false;
  const mayBeHttp = httpStatus.test(written) && /(?:status|code)\W*$/i.test(before);
  if (start < field.start || start >= field.end) {
    const key = line.slice(fieldAt(line, start).start, start);
    return statusKey.test(key) && (call ? failed || !mayBeHttp : failed && !mayBeHttp);
  }
  if (call || failed) return true;
  return anyStatusWord().test(line.slice(field.start, field.end)) && !mayBeHttp && !(shared && written.length === 1);
}

function numberAfter(reference: Reference, line: string): number | undefined {
  const { call, number } = reference;
  if (!number || !isStatusAt(line, number.start, number.end)) return undefined;
  if (!belongsTo(reference, line, number.start, number.end)) return undefined;

  const value = parseNumber(line.slice(number.start, number.end));
  const gap = line.slice(reference.end, number.start);
  // A dash that joins, as in "error-2" or "cuda-12", is no minus, and CUDA has no negative status.
  if (value < 0 && /\w$/.test(gap || 'a')) return undefined;
  if (call && answersWithNumber.test(call) && !/err|fail/i.test(gap) && [1, 2, 4, 8].includes(value)) return undefined;
  // The last word must announce a status: "CUDA error on line 2" and "NCCL failed in 3" do not.
  if (/\b(?:at|in|on|to|of|line|device|memory|kernel)\W*$/i.test(gap)) return undefined;
  const before = textBefore(line, reference.start, 40);
  if (!call && value > 0 && notItsOwnFailure.test(before)) return undefined;
  if (statusWord.test(gap) || /gpuassert/i.test(line.slice(reference.start, reference.end))) return value;
  const failedBefore = /err|fail/i.test(before);
  if (call) return value < 0 || ((failedBefore || /Init|Create/.test(call)) && /[:=>]/.test(gap)) ? value : undefined;
  return failedBefore && /^(?: \w+)?: $/.test(gap) ? value : undefined;
}

/** The numbers that a line gives as statuses. A number with no library or call to hold on to is none. */
export function numbersIn(line: string, references: readonly Reference[]): NumberMatch[] {
  if (!statusNumber.test(line) || !(anyStatusWord().test(line) || needsNoStatusWord.test(line))) return [];
  const found = new Map<number | undefined, NumberMatch>();
  for (const reference of references) {
    const value = numberAfter(reference, line);
    // Of several references before one number, a call knows best and then the nearest.
    const at = reference.number?.start;
    if (value && !found.get(at)?.reference.call) found.set(at, { reference, value });
  }
  if (found.size > 0 || references.length === 0) return [...found.values()];

  for (const { pattern, accepts } of shapes) {
    for (const match of matchesOf(pattern, line)) {
      const written = match[1] ?? match[2] ?? '';
      const start = match.index + match[0].lastIndexOf(written);
      const end = start + written.length;
      const reference = references.find(
        (candidate) => accepts(candidate, match.index, line) && belongsTo(candidate, line, start, end),
      );
      if (reference && isStatusAt(line, start, end)) return [{ reference, value: Number(written) }];
    }
  }
  return [];
}

function current(library: LibraryId, value: number): StatusMatch[] {
  const code = asStatus(library, value);
  return code && !isSuccess(library, code) && nameOf(library, code) ? [{ type: 'status', library, code }] : [];
}

function former(library: LibraryId, value: number): StatusMatch[] {
  const numbering = oldNumberings[library];
  const name = numbering?.names[value];
  if (!numbering || !name) return [];
  const note = [`In ${numbering.release}, this status had the number ${value}.`, notesByName[name]].join(' ').trim();
  return [{ type: 'status', library, code: codeOf(library, name) as number, note }];
}

const doubtfulIfSeveral = (matches: StatusMatch[]) =>
  matches.map((status) => ({ ...status, doubtful: matches.length > 1 }));

/** What a number means in a library, or with `shared` in the driver or the runtime. */
export function statusesOf(library: LibraryId, value: number, shared: boolean): StatusMatch[] {
  const asked: readonly LibraryId[] = shared && isCuda(library) ? ['cudart', 'cuda'] : [library];
  const today = asked.flatMap((id) => current(id, value));
  const readings = today.slice(0, 1).map((status) => ({ ...status, shared: today.length > 1 }));
  const old = asked.flatMap((id) => former(id, value));
  // Where an old number is in use again, its new status is rare, except for the runtime's "driver shutting down".
  return doubtfulIfSeveral(value === 4 ? [...readings, ...old] : [...old, ...readings]);
}

/** The statuses that an input of one number can be, or undefined for any other input. */
export function readBareNumber(text: string, library: LibraryId | undefined): StatusMatch[] | undefined {
  const written = /^(?:\+|(-) ?)?(0x[\da-f]+|\d+)$/i.exec(text.trim());
  if (!written) return undefined;
  const value = parseNumber(`${written[1] ?? ''}${written[2]}`);
  const all = (library ? [library] : libraryIds).flatMap((id) => current(id, value));
  if (library) return all.length > 0 ? all : former(library, value);
  // HIP repeats CUDA's numbers and Vulkan repeats OpenCL's, so they answer only for a number that is theirs alone.
  const preferred = all.filter((status) => status.library !== 'hip' && status.library !== 'vulkan');
  return doubtfulIfSeveral(preferred.length > 0 ? preferred : all);
}
