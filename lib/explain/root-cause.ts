import { baseCallName, interpret } from '../status/describe';
import { identifyLibraryFile } from '../status/library-files';
import type { Category } from '../status/types';
import type { Match } from './match';
import { consequences, optionalLibraries, startUpCalls } from './ranks';
import { RANKS, type Rank, type StatusName } from './rules/rule';
import type { Entry } from './tally';

interface Standing {
  /** The rank of a finding by itself. */
  readonly rank: Rank;
  /** Its rank after a fatal fault, which makes a later start fail too. */
  readonly afterFault?: Rank;
  readonly fatal?: boolean | undefined;
  readonly category?: Category;
}

function standingOf(match: Match): Standing {
  if (match.type === 'problem') return { ...match, rank: match.rank ?? 'failure' };
  if (match.type === 'missing-library') {
    if (match.file === null) return { rank: 'unnamed-file' };
    const isOptional = optionalLibraries.includes(identifyLibraryFile(match.file)?.title ?? '');
    return { rank: isOptional ? 'optional-file' : 'missing-file' };
  }
  const { name, category, fatal } = interpret(match.library, match.code);
  const rank = consequences.includes(name as StatusName) ? 'consequence' : 'failure';
  const failedToStart =
    startUpCalls.includes(baseCallName(match.call ?? '')) ||
    (rank === 'failure' && (category === 'installation' || category === 'no-device'));
  return { rank: failedToStart ? 'failed-start' : rank, afterFault: rank, fatal, category };
}

/** The rank of a finding by itself. */
export const rankOf = (match: Match): Rank => standingOf(match).rank;

/**
 * The likeliest root cause first, and otherwise in the order of the log. A status comes before the problems that are
 * its reasons, at the best rank among them.
 */
export function byRootCause(entries: readonly Entry[], reasonsFor: (entry: Entry) => readonly Entry[]): Entry[] {
  const standings = entries.map(({ match }) => standingOf(match));
  const fault = standings.findIndex(({ rank, afterFault = rank, fatal }) => fatal && afterFault === 'failure');

  const placeOf = (entry: Entry): number => {
    const index = entries.indexOf(entry);
    const { rank: alone, afterFault = alone, fatal, category } = standings[index] ?? standingOf(entry.match);
    const rank = fault >= 0 && index > fault ? afterFault : alone;
    // A kernel that is handed a failed allocation faults.
    const leadsToFault = rank === 'failure' && index <= fault && (fatal || category === 'out-of-memory');
    return RANKS.indexOf(leadsToFault ? 'first-fault' : rank) * (entries.length + 1) + Math.max(index, 0);
  };
  return entries
    .map((entry) => ({ entry, place: Math.min(placeOf(entry), ...reasonsFor(entry).map((one) => placeOf(one) - 0.5)) }))
    .sort((a, b) => a.place - b.place)
    .map(({ entry }) => entry);
}
