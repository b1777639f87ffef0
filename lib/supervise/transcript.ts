import { diagnoseInput } from '../explain/explain';

/** This much of the latest text is always kept. */
const RECENT = 2 ** 17;
const MAX_EXCERPTS = 64;
const MAX_EXCERPT = 2048;
/** A finding's facts and its call may be in the lines below it. */
const LINES_BELOW = 3;

/** The lines of a text that report a failure, each with its offset. */
function excerptsOf(text: string): { at: number; text: string }[] {
  const numbers = diagnoseInput(`${text}\n.`).map(({ finding }) => finding.line);
  const lines = numbers.length > 0 ? text.split(/(?<=\n)/) : [];
  return [...new Set(numbers)]
    .sort((a, b) => a - b)
    .map((number) => {
      const excerpt = lines.slice(number - 1, number + LINES_BELOW).join('');
      // A slice would keep the whole text alive.
      const copy = Buffer.from(excerpt.slice(0, MAX_EXCERPT)).toString();
      return { at: lines.slice(0, number - 1).join('').length, text: copy.trimEnd() };
    });
}

/** What a child has written to one place, in bounded memory. Of a flood it keeps the end, and the failures before. */
export class Transcript {
  #recent = '';
  #dropped = 0;
  #excerpts: { at: number; text: string }[] = [];

  /** `neededFrom` gives the earliest position that can still be asked for. */
  constructor(private readonly neededFrom: () => number) {}

  get position(): number {
    return this.#dropped + this.#recent.length;
  }

  add(text: string): void {
    this.#recent += text;
    if (this.#recent.length < 2 * RECENT) return;
    const limit = this.#recent.length - RECENT;
    const cut = this.#recent.lastIndexOf('\n', limit) + 1;
    this.#drop(cut > limit / 2 ? cut : limit);
  }

  since(position: number): string {
    if (position >= this.#dropped) return this.#recent.slice(position - this.#dropped);
    const excerpts = this.#excerpts.filter(({ at }) => at >= position).map(({ text }) => text);
    return [...excerpts, '[truncated]', this.#recent].join('\n');
  }

  #drop(length: number): void {
    const needed = this.neededFrom();
    const start = Math.max(0, needed - this.#dropped);
    const found = start < length ? excerptsOf(this.#recent.slice(start, length)) : [];
    this.#excerpts = [
      ...this.#excerpts.filter(({ at }) => at >= needed),
      ...found.map(({ at, text }) => ({ at: this.#dropped + start + at, text })),
    ];
    // The first failures and the last say the most.
    this.#excerpts.splice(MAX_EXCERPTS / 2, this.#excerpts.length - MAX_EXCERPTS);
    this.#recent = this.#recent.slice(length);
    this.#dropped += length;
  }
}
