const KEPT_AT_EACH_END = 4096;

/** What a child printed, in bounded memory. The first lines often hold the cause, and the last how it ended. */
export class Output {
  private head = '';
  private tail = '';
  private length = 0;

  add(text: string): void {
    const room = KEPT_AT_EACH_END - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-KEPT_AT_EACH_END);
    this.length += text.length;
  }

  toString(): string {
    const dropped = this.length - this.head.length - this.tail.length;
    return dropped > 0 ? `${this.head}\n[${dropped} characters truncated]\n${this.tail}` : this.head + this.tail;
  }
}
