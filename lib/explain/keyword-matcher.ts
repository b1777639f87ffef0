const COLUMN_BITS = 6;
const COLUMNS = 2 ** COLUMN_BITS;
const PLAIN = 'abcdefghijklmnopqrstuvwxyz0123456789.';
const MAX_STATES = 2 ** 16;

/** A word to look for, the flags that it sets, and what it stands for. */
export type Keyword<Value> = readonly [word: string, flags: number, value?: Value];

/** The column of each character. Column 0 is for the characters that do not count. */
function columnsFor(words: readonly string[]): Uint8Array {
  const columns = new Uint8Array(2 ** 16);
  // The letters of other scripts share the remaining columns, which only adds a rare false match.
  const others = new Set(
    words
      .join('')
      .toLowerCase()
      .replace(/[\0-\x7f]/g, ''),
  );
  for (const [index, letter] of [...PLAIN, ...others].entries()) {
    const column = index < PLAIN.length ? index : PLAIN.length + (index % (COLUMNS - 1 - PLAIN.length));
    for (const form of [letter, letter.toUpperCase()]) if (form.length === 1) columns[form.charCodeAt(0)] = column + 1;
  }
  return columns;
}

/**
 * A set of keywords as an automaton (Aho-Corasick). Only letters, digits and full stops count, in either case, so the
 * keyword `out of memory` is also found in `OUT_OF_MEMORY` and `OutOfMemory`.
 */
export class Keywords<Value> {
  readonly columns: Uint8Array;
  /** A row per state, with the next state for each column. */
  readonly next: Uint16Array;
  /** The flags and values of the keywords that end in each state. */
  readonly flags: Uint16Array;
  readonly values: readonly (readonly Value[] | undefined)[];

  constructor(keywords: readonly Keyword<Value>[]) {
    const columns = columnsFor(keywords.map(([word]) => word));
    const next = new Uint16Array(MAX_STATES * COLUMNS);
    const flags = new Uint16Array(MAX_STATES);
    const values: (readonly Value[] | undefined)[] = new Array(MAX_STATES);
    let size = 1;
    for (const [word, wordFlags, value] of keywords) {
      let state = 0;
      for (let at = 0; at < word.length; at++) {
        const column = columns[word.charCodeAt(at)] as number;
        if (column === 0) continue;
        next[state * COLUMNS + column] ||= size++;
        state = next[state * COLUMNS + column] as number;
      }
      if (size > MAX_STATES) throw new RangeError('There are too many keywords');
      flags[state] = (flags[state] as number) | wordFlags;
      if (value !== undefined) values[state] = [...(values[state] ?? []), value];
    }

    // Breadth first, each state takes what it lacks from the state for its longest proper suffix.
    const queue = [{ state: 0, suffix: 0 }];
    for (const { state, suffix } of queue) {
      flags[state] = (flags[state] as number) | (flags[suffix] as number);
      if (values[suffix]) values[state] = [...(values[state] ?? []), ...values[suffix]];
      next[state * COLUMNS] = state;
      for (let column = 1; column < COLUMNS; column++) {
        const child = next[state * COLUMNS + column];
        const fallback = state === 0 ? 0 : (next[suffix * COLUMNS + column] as number);
        if (child) queue.push({ state: child, suffix: fallback });
        else next[state * COLUMNS + column] = fallback;
      }
    }
    this.columns = columns;
    this.next = next;
    this.flags = flags;
    this.values = values;
  }
}

/** Looks for all keywords at once, at one table lookup per character. */
export class KeywordMatcher<Value> {
  readonly #keywords: Keywords<Value>;
  #text = '';
  /** The text's characters, which are twice as fast to read from an array as from the string. */
  #codes = new Uint16Array(0);
  #bytes = Buffer.alloc(0);
  /** Where keywords ended in the last scan, and in which states. */
  #offsets = new Int32Array(0);
  #states = new Uint16Array(0);
  #hits = 0;

  constructor(keywords: Keywords<Value>) {
    this.#keywords = keywords;
  }

  /** The flags of all keywords between two offsets of a text. It is cheapest on one text, part after part. */
  scan(text: string, start: number, end: number): number {
    if (text !== this.#text) this.#load(text);
    const { columns, next, flags } = this.#keywords;
    const codes = this.#codes;
    const offsets = this.#offsets;
    const states = this.#states;
    let found = 0;
    let hits = 0;
    for (let at = start, state = 0; at < end; at++) {
      const column = columns[codes[at] as number] as number;
      state = next[(state << COLUMN_BITS) | column] as number;
      if (flags[state] === 0 || column === 0) continue;
      found |= flags[state] as number;
      offsets[hits] = at - start;
      states[hits++] = state;
    }
    this.#hits = hits;
    return found;
  }

  /** Whether a test holds for a keyword of the last scan. It gets the flags, and the offset from the scan's start. */
  some(test: (flags: number, offset: number) => boolean): boolean {
    for (let hit = 0; hit < this.#hits; hit++) {
      if (test(this.#keywords.flags[this.#states[hit] as number] as number, this.#offsets[hit] as number)) return true;
    }
    return false;
  }

  /** The values of the keywords of the last scan that pass a test, each once. */
  values(test: (value: Value) => boolean): Value[] {
    const found: Value[] = [];
    for (let hit = 0; hit < this.#hits; hit++) {
      for (const value of this.#keywords.values[this.#states[hit] as number] ?? [])
        if (test(value) && !found.includes(value)) found.push(value);
    }
    return found;
  }

  /** Whether a keyword of the last scan has this value. */
  has(value: Value): boolean {
    for (let hit = 0; hit < this.#hits; hit++) {
      if (this.#keywords.values[this.#states[hit] as number]?.includes(value)) return true;
    }
    return false;
  }

  #load(text: string): void {
    if (this.#codes.length < text.length) {
      this.#codes = new Uint16Array(2 * text.length);
      this.#bytes = Buffer.from(this.#codes.buffer);
      this.#offsets = new Int32Array(2 * text.length);
      this.#states = new Uint16Array(2 * text.length);
    }
    this.#bytes.write(text, 'utf16le');
    this.#text = text;
  }
}
