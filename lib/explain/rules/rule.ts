import type { LibraryId } from '../../status/catalogue';
import type { Blame } from '../../status/facts';
import type { Category, StatusTable } from '../../status/types';

/** The ranks of findings, from the likeliest root cause to the least likely. */
export const RANKS = [
  /** The kernel reports that the card or its driver has failed. */
  'hardware',
  'missing-file',
  /** Something is not installed, or does not fit. */
  'cause',
  'failed-start',
  'unnamed-file',
  /** The first fatal failure, with any lack of memory before it. */
  'first-fault',
  'failure',
  /** A status that mostly says that something else failed. */
  'consequence',
  /** A tool says that it has failed, and not why. */
  'report',
  /** A process that ran the work has ended. */
  'exit',
  /** The program went on without the GPU. */
  'fallback',
  /** Programs mostly go on after it. */
  'warning',
  'optional-file',
] as const;

export type Rank = (typeof RANKS)[number];

export type StatusName = { [Id in LibraryId]: keyof StatusTable<Id> & string }[LibraryId];

/** A failure that has no vendor status. */
export interface ProblemResult {
  readonly type: 'problem';
  readonly description: string;
  readonly category: Category;
  readonly fatal?: true;
  readonly blame?: Blame;
  /** It says only what failed, and so counts only for a message in which nothing else is found. */
  readonly vague?: true;
  /** `'failure'` by default. */
  readonly rank?: Rank;
  /**
   * The statuses that it is the reason for, which then take its advice and its facts. A lack of memory explains the
   * out-of-memory statuses near it without saying so here.
   */
  readonly explains?: readonly StatusName[];
}

/** A tool's own words for a status. Without `name`, the pattern's group `status` spells the name, or `code` is the number. */
export interface StatusResult {
  readonly type: 'status';
  readonly library: LibraryId;
  readonly name?: StatusName;
  /** The CUDA driver and the runtime can both be meant. */
  readonly shared?: true;
  /** The tool says the same for other statuses. */
  readonly doubtful?: true;
}

/** A library that is absent. The pattern's group `file` names it, where the text does. */
export interface MissingLibraryResult {
  readonly type: 'missing-library';
  /** The file whose advice applies, for a text that names the library in words. */
  readonly like?: string;
}

/** Text that only looks like a GPU failure. No other rule or reader sees the line. */
export interface NoResult {
  readonly type: 'nothing';
}

/** One message of one tool, and what it means. docs/architecture.md says how to write one. */
export interface Rule {
  /** `topic/name`. A problem's id is public and never changes. A group `number` takes the place of the name. */
  readonly id: string;
  /** Each text that the pattern matches holds one of these on its first line. Case and punctuation do not count. */
  readonly keywords: readonly string[];
  /** For keywords that healthy logs have too: that line also holds one of these. */
  readonly alsoKeywords?: readonly string[];
  /** Its groups `requested`, `free`, `total`, `device`, `sm`, `required`, `found` and `xid` become facts. */
  readonly pattern: RegExp;
  /** More patterns with such groups, for facts that a message may lack. They also see the next three lines. */
  readonly facts?: readonly RegExp[];
  /** The pattern sees the next three lines too. */
  readonly multiline?: true;
  /** For words that other programs print too: this must be found in the message or near it. */
  readonly context?: RegExp;
  /** For words that other failures end in too: this must not be found in the message or near it. */
  readonly unless?: RegExp;
  readonly result: ProblemResult | StatusResult | MissingLibraryResult | NoResult;
  /**
   * What to do. A sentence with a `{placeholder}` of hints.ts is left out where that fact is unknown. One that starts
   * with "On Linux," "On Windows," or "On macOS," is left out where the log shows another system.
   */
  readonly advice?: string;
}

/** What the tests and the reference page need beside a rule. The build leaves it out. */
export interface RuleRecord extends Rule {
  /** Where the message and its advice can be checked. */
  readonly source: string;
  /** Texts that this rule must match. */
  readonly matches: readonly string[];
  /** Similar texts that it must not match. */
  readonly ignores: readonly string[];
}

/** A program or library, with the messages that it prints. */
export interface Tool<R extends Rule = Rule> {
  readonly title: string;
  /** Text near a failure that shows it to be this tool's. */
  readonly recognisedBy?: RegExp;
  /** What a user of this tool can do about a status, a category of them, or a missing library. */
  readonly advice?: { readonly [Key in Category | StatusName | 'missing-library']?: string };
  /** How to get going whatever the failure is. It ends the hint of every failure that stopped this tool. */
  readonly workaround?: string;
  /** Of several that match a line, the first counts. */
  readonly rules: readonly R[];
}

export type ToolRecords = Tool<RuleRecord>;

export const problem = (
  category: Category,
  description: string,
  more?: Omit<ProblemResult, 'type' | 'category' | 'description'>,
): ProblemResult => ({ type: 'problem', category, description, ...more });

export const status = (
  library: LibraryId,
  name?: StatusName,
  more?: Pick<StatusResult, 'shared' | 'doubtful'>,
): StatusResult => ({ type: 'status', library, name, ...more });

export const missingLibrary = (like?: string): MissingLibraryResult => ({ type: 'missing-library', like });

export const nothing: NoResult = { type: 'nothing' };
