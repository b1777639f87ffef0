// A child's messages travel on its standard output, which every runtime can hand to a child. Drivers
// write there too, so each message is a marked line of JSON.
import { writeFileSync } from 'node:fs';

const SEPARATOR = '\x1e';
const MARK = `${SEPARATOR}gpu-errors `;
const MAX_MESSAGE_LENGTH = 2 ** 24;
const STDOUT = 1;

/** The write is synchronous, so that a crash loses no message. */
export function sendMessage(message: unknown): void {
  writeFileSync(STDOUT, `${MARK}${JSON.stringify(message)}\n`);
}

/** Separates a child's messages from the other text on its standard output. */
export class MessageReader<Message> {
  /** The start of a message whose end has not arrived. */
  private pending = '';

  constructor(
    private readonly onMessage: (message: Message) => void,
    private readonly onText: (text: string) => void,
  ) {}

  write(chunk: string): void {
    for (const part of chunk.split(new RegExp(`(?=${SEPARATOR})|(?<=\n)`))) {
      if (part.startsWith(SEPARATOR)) this.flush();
      this.pending += part;
      const marked = MARK.startsWith(this.pending.slice(0, MARK.length));
      if (!marked || part.endsWith('\n') || this.pending.length > MAX_MESSAGE_LENGTH) this.flush();
    }
  }

  /** Hands over what is pending. A child that is killed may leave half a message, which then counts as text. */
  flush(): void {
    const line = this.pending;
    this.pending = '';
    const message = line.startsWith(MARK) ? parse(line.slice(MARK.length)) : undefined;
    if (message) this.onMessage(message as Message);
    else if (line) this.onText(line);
  }
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
