// Turns the entries of a log into findings: problems sharpen the statuses that they explain, and each gets its hint.
import { whoHoldsMemory } from '../status/advice/sentences';
import { catalogue } from '../status/catalogue';
import { codeOf, interpret } from '../status/describe';
import { describeSizes, type Facts } from '../status/facts';
import { composeHint } from './hints';
import { type MissingLibraryMatch, type ProblemMatch, type StatusMatch, sameFamily } from './match';
import { byRootCause, rankOf } from './root-cause';
import type { Rank, Tool } from './rules/rule';
import type { Entry } from './tally';
import type { AnyFinding, MissingLibraryFinding, ProblemFinding, StatusFinding } from './types';

/** A finding, with what `fromError` needs beside it. */
export interface Diagnosis {
  readonly finding: AnyFinding;
  /** The call that the text blames. */
  readonly call?: string | undefined;
  /** The text fits another status too, and not only another library. */
  readonly doubtful?: boolean | undefined;
  readonly rank: Rank;
}

export type EntryOf<M> = Entry & { readonly match: M };

/** Two failed allocations further apart than this are two failures. */
const NEARBY_LINES = 50;

/** Whoever runs a packaged app cannot choose its build or its libraries. */
const inAnApp = 'In a packaged app, update or reinstall it, or choose the CPU in its settings.';

const isProblem = (entry: Entry): entry is EntryOf<ProblemMatch> => entry.match.type === 'problem';

function explains(problem: EntryOf<ProblemMatch>, { match, line }: Entry): boolean {
  if (match.type !== 'status') return false;
  const { library, code } = match;
  const twins = (['cuda', 'cudart', library] as const).filter((id) => sameFamily(id, library));
  if (problem.match.explains?.some((name) => twins.some((id) => codeOf(id, name) === code))) return true;
  const both = [problem.match, interpret(library, code)];
  return both.every(({ category }) => category === 'out-of-memory') && Math.abs(problem.line - line) <= NEARBY_LINES;
}

/** The tools that may have advice. A rule's own comes first, unless it is a library that nothing recognises by itself. */
function toolsOf(entries: readonly Entry[]): Tool[] {
  const own = entries.flatMap(({ match }) => match.tool ?? []);
  return [...own.filter((tool) => tool.recognisedBy), ...(entries[0]?.setting?.tools ?? []), ...own];
}

/** The advice of the first tool that has some under one of these keys. */
function toolAdvice(entries: readonly Entry[], ...keys: string[]): string | undefined {
  return toolsOf(entries)
    .flatMap(({ advice }) => keys.map((key) => advice?.[key as keyof Tool['advice']]))
    .find(Boolean);
}

const workaroundFor = (entries: readonly Entry[]) => toolsOf(entries).find((tool) => tool.workaround)?.workaround;

const withFacts = (facts: Facts) => (Object.keys(facts).length > 0 ? { facts } : {});

function statusFinding(entry: EntryOf<StatusMatch>, problems: readonly Entry[]): StatusFinding {
  const { match, line, count, setting } = entry;
  const info = interpret(match.library, match.code, match.call);
  const sources = [entry, ...problems];
  const facts: Facts = Object.assign({}, ...sources.map((source) => source.match.facts).reverse());
  const forTool = toolAdvice(sources, info.name, info.category);
  // A tool's advice on memory is complete. The status's own is for code that calls the library.
  const isComplete = forTool && info.category === 'out-of-memory';
  const isNvidia = catalogue[match.library].errorClass === 'CudaException';
  const rest = isComplete ? [isNvidia ? whoHoldsMemory : undefined] : [info.hint, workaroundFor(sources)];
  const pieces = [match.note, describeSizes(facts), ...sources.map((source) => source.match.advice), forTool, ...rest];
  const hint = composeHint(pieces, facts, setting?.systems ?? []);
  const ambiguous = Boolean(match.shared || match.doubtful);
  return { type: 'status', ...info, hint, ambiguous, line, count, ...withFacts(facts) };
}

function missingLibraryFinding(entry: EntryOf<MissingLibraryMatch>): MissingLibraryFinding {
  const { match, line, count, setting } = entry;
  const advice = match.advice ? [match.advice] : [match.hint, toolAdvice([entry], 'missing-library')];
  const pieces = [...advice, workaroundFor([entry]) ?? inAnApp];
  return {
    type: 'missing-library',
    file: match.file,
    hint: composeHint(pieces, {}, setting?.systems ?? []),
    line,
    count,
  };
}

export function problemFinding(entry: EntryOf<ProblemMatch>): ProblemFinding {
  const { line, count, setting } = entry;
  const { id, description, category, fatal = false, rank, advice, facts = {} } = entry.match;
  const forTool = category === 'out-of-memory' ? toolAdvice([entry], category) : undefined;
  const workaround = forTool || rank === 'warning' ? undefined : workaroundFor([entry]);
  const hint = composeHint([describeSizes(facts), advice, forTool, workaround], facts, setting?.systems ?? []);
  return { type: 'problem', id, description, category, fatal, hint, line, count, ...withFacts(facts) };
}

function diagnosisOf(entry: Entry, problems: readonly Entry[]): Diagnosis {
  const { match } = entry;
  const rank = rankOf(match);
  if (match.type === 'problem') return { finding: problemFinding({ ...entry, match }), rank };
  if (match.type === 'missing-library') return { finding: missingLibraryFinding({ ...entry, match }), rank };
  return { finding: statusFinding({ ...entry, match }, problems), rank, call: match.call, doubtful: match.doubtful };
}

/** The findings of a log, the likeliest root cause first. */
export function diagnose(entries: readonly Entry[]): Diagnosis[] {
  const problems = entries.filter(isProblem);
  const reasons = new Map(entries.map((entry) => [entry, problems.filter((problem) => explains(problem, entry))]));
  const reasonsFor = (entry: Entry) => reasons.get(entry) ?? [];
  // A problem in the same message as its status is no second finding.
  const absorbed = new Set<Entry>(
    entries.flatMap((entry) => reasonsFor(entry).filter(({ message }) => message === entry.message)),
  );
  const kept = entries.filter((entry) => !absorbed.has(entry));
  return byRootCause(kept, reasonsFor).map((entry) => diagnosisOf(entry, reasonsFor(entry)));
}
