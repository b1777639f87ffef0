// How `gpu-errors explain` and `run` print findings for people.
import { printable } from '../errors/format';
import type { AnyFinding } from '../explain/types';
import { paint } from './terminal';

function titleOf(finding: AnyFinding): string {
  if (finding.type === 'problem') return `${finding.description} (${finding.id})`;
  if (finding.type === 'missing-library') return `Missing library: ${finding.file ?? 'the text does not name it'}`;
  return `${finding.name} (${finding.library} ${finding.code}): ${finding.description}`;
}

function labelsOf(finding: AnyFinding, numbered: boolean): (string | false | undefined)[] {
  const where = [numbered && `line ${finding.line}`, finding.count > 1 && `${finding.count} times`]
    .filter(Boolean)
    .join(', ');
  if (finding.type === 'missing-library') return [where || 'installation'];
  return [
    finding.category,
    finding.fatal && 'fatal',
    finding.facts?.blame && `blame: ${finding.facts.blame}`,
    finding.type === 'status' && finding.ambiguous && 'ambiguous: the text allows another reading',
    where,
  ];
}

/**
 * A finding in three lines. A problem whose hint has just been given as part of another's does not repeat it. Without
 * `numbered` it has no line number, as for a text that the user has no copy of.
 */
export function describeFinding(finding: AnyFinding, earlier: readonly AnyFinding[], numbered = true): string {
  const sentences = finding.hint.split('. ');
  const repeats =
    finding.type === 'problem' && earlier.some(({ hint }) => sentences.every((one) => hint.includes(one)));
  return [
    paint('bold', printable(titleOf(finding))),
    paint('dim', labelsOf(finding, numbered).filter(Boolean).join(' · ')),
    repeats ? 'See the advice above.' : printable(finding.hint),
  ].join('\n  ');
}
