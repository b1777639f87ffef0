// Spares most lines of a log the readers. Its keywords come from the rules and from the readers' own tables.
import { type Keyword, KeywordMatcher, Keywords } from './keyword-matcher';
import { loaderKeywords } from './missing-libraries';
import { lazy } from './patterns';
import { allRules, type ToolRule } from './rule-matcher';
import { nameKeywords } from './statuses/by-name';
import { needsNoStatusWord, statusNumber } from './statuses/by-number';
import { standsInForLibrary } from './statuses/by-phrase';
import { endOfField } from './statuses/fields';
import { allPhrases } from './statuses/phrases';
import { namesCall } from './statuses/references';
import { callSpellings, nameSpellings, STATUS_WORDS } from './statuses/vocabulary';
import { endsInError, unfinishedKeywords } from './unfinished';

/** The readers that may find something in a text. */
export interface Readers {
  readonly statuses: boolean;
  readonly missingLibraries: boolean;
  /** In the order of the records. */
  readonly rules: readonly ToolRule[];
}

/** Chooses the readers for a part of a text, or none. */
export type Prefilter = (text: string, start: number, end: number) => Readers | undefined;

/** `libraryGiven`: the caller has named a library, so that the text need not. */
export type PrefilterFactory = (libraryGiven: boolean) => Prefilter;

const RULE = 1;
/** A status's name, or words that need no library beside them. */
const STATUS = 2;
/** Words that are a status beside a library's name. */
const PHRASE = 4;
const STATUS_WORD = 8;
const LIBRARY = 16;
const FILE = 32;
/** Words that report a missing library beside a file's name. */
const ABSENT = 64;
/** Words that can report one without a file's name. */
const LOAD_FAILURE = 128;
/** The start of what may be a call. */
const CALL = 256;
/** Such a start that can be the whole call, as `cuInit` can and `cuda` cannot. */
const WHOLE_CALL = 512;
/** A name of one word without its prefix, such as MEMORY, which is a status only after a status word. */
const SHORT_NAME = 1024;
/** A rule's second keyword. */
const ALSO = 2048;

/** The value of a keyword is its rule's index, and that of a second keyword is negative. */
const alsoOf = (index: number) => -1 - index;

/** The start of a longer name or phrase is rare enough, and keeps the matcher small. */
const LONGEST = 22;
const LONGEST_CALL = 64;

function phraseKeywords(): Keyword<number>[] {
  return allPhrases().map(({ text, standsAlone, fromName }) => [
    text.slice(0, LONGEST),
    standsAlone ? STATUS : fromName && !text.includes(' ') ? SHORT_NAME : PHRASE,
  ]);
}

const keywords = lazy(() => {
  const flagged = (words: readonly string[], flag: number) => words.map((word): Keyword<number> => [word, flag]);
  const loader = loaderKeywords();
  return new Keywords<number>([
    ...allRules().flatMap(({ rule }, index) => [
      ...rule.keywords.map((word): Keyword<number> => [word, RULE, index]),
      ...(rule.alsoKeywords ?? []).map((word): Keyword<number> => [word, ALSO, alsoOf(index)]),
    ]),
    ...flagged([...nameKeywords().map((name) => name.slice(0, LONGEST)), ...unfinishedKeywords], STATUS),
    ...phraseKeywords(),
    ...flagged(STATUS_WORDS, STATUS_WORD),
    ...nameSpellings().flatMap((spelling) => flagged(spelling.keywords, LIBRARY)),
    ...callSpellings().flatMap(({ keywords: starts, pattern }) =>
      starts.map((start): Keyword<number> => [start, pattern.test(start) ? CALL | WHOLE_CALL : CALL]),
    ),
    ...flagged(loader.file, FILE),
    ...flagged(loader.absent, ABSENT),
    ...flagged(loader.loadFailure, LOAD_FAILURE),
  ]);
});

/** Whether a line names a call, whose status may be in any field, or a library in one field with words for a status. */
function refersToLibrary(matcher: KeywordMatcher<number>, line: string): boolean {
  // The last keyword of each kind, unless a field has ended since.
  let library = -1;
  let word = -1;
  return matcher.some((flags, at) => {
    const mayBeCall = flags & WHOLE_CALL || (flags & CALL && /[A-Za-z:]/.test(line.charAt(at + 1)));
    if (mayBeCall && namesCall(line.slice(Math.max(0, at - LONGEST), at + LONGEST_CALL))) return true;
    if (flags & LIBRARY) library = at;
    if (flags & (STATUS_WORD | PHRASE)) word = at;
    if (library < 0 || word < 0) return false;
    if (endOfField(line, Math.min(library, word)) > at) return true;
    if (library < word) library = -1;
    else word = -1;
    return false;
  });
}

/** The rules that found all the keywords they need in the last scan. */
function rulesFound(matcher: KeywordMatcher<number>): ToolRule[] {
  const rules = allRules();
  return matcher
    .values((index) => index >= 0)
    .filter((index) => !rules[index]?.rule.alsoKeywords || matcher.has(alsoOf(index)))
    .sort((a, b) => a - b)
    .map((index) => rules[index] as ToolRule);
}

export const createPrefilter: PrefilterFactory = (libraryGiven) => {
  const matcher = new KeywordMatcher(keywords());

  function mayHoldStatus(line: string, flags: number): boolean {
    if (flags & STATUS) return true;
    if (flags & PHRASE && (libraryGiven || standsInForLibrary.test(line))) return true;
    if (flags & PHRASE || (flags & SHORT_NAME && flags & STATUS_WORD)) return refersToLibrary(matcher, line);
    if (!(flags & STATUS_WORD) && !needsNoStatusWord.test(line)) return false;
    return (statusNumber.test(line) || endsInError.test(line)) && refersToLibrary(matcher, line);
  }

  return (text, start, end) => {
    const flags = matcher.scan(text, start, end);
    const statuses = (flags & (STATUS | PHRASE | LIBRARY | CALL)) !== 0 && mayHoldStatus(text.slice(start, end), flags);
    const missingLibraries = (flags & LOAD_FAILURE) !== 0 || (flags & (FILE | ABSENT)) === (FILE | ABSENT);
    if (!statuses && !missingLibraries && !(flags & RULE)) return undefined;

    const rules = flags & RULE ? rulesFound(matcher) : [];
    return statuses || missingLibraries || rules.length > 0 ? { statuses, missingLibraries, rules } : undefined;
  };
};
