import { existsSync, writeFileSync } from 'node:fs';
import { command } from './command';
import { ScratchFolder } from './scratch-folder';

/** Windows allows 32,767 characters in a variable, and Linux 128 KiB. */
const MAX_VARIABLE_LENGTH = 30_000;

/** The commands that set up a mock or a layer, kept for the processes that are to start with them. */
export class Configuration {
  readonly folder = new ScratchFolder();
  private readonly commands: string[] = [];
  private counters = 0;

  add(...commands: string[]): void {
    this.commands.push(...commands);
  }

  /** The start of the names of the files in which all processes count one fault's calls. */
  readonly sharedCounter = (): string => this.folder.path(`count-${this.counters++}`);

  /** The value of the variable by which a child gets the commands so far. */
  inherited(): string {
    const text = this.commands.join(' ');
    if (text.length <= MAX_VARIABLE_LENGTH) return text;
    // An earlier child may be reading its own file, so none is written twice.
    const file = this.folder.path(`commands-${this.commands.length}`);
    if (!existsSync(file)) writeFileSync(file, text);
    return command('include', { file });
  }
}
