import { catalogue, type LibraryId } from '../status/catalogue';
import type { VendorStrings } from '../status/describe';
import type { Addon, LibraryHandle } from './bindings';
import { DriverLog } from './driver-log';

/** A code that no library has, to learn what this one says for unknown codes. */
const NO_SUCH_CODE = 0x7ffffffe;
const MAX_CACHED_CODES = 512;

const opened = new Map<string, VendorLibrary>();

/** A vendor's library, or the mock in its place, that is in this process. */
export class VendorLibrary {
  readonly mock: boolean;
  private readonly known = new Map<number, VendorStrings>();
  private stub: boolean | undefined;
  private log: DriverLog | undefined;

  private constructor(
    readonly addon: Addon,
    readonly id: LibraryId,
    readonly handle: LibraryHandle,
    readonly path: string,
  ) {
    this.mock = addon.library.has(handle, 'gpuErrorsMockControl');
  }

  /** One object per file, however it was found, so that its log is read once. */
  static of(addon: Addon, id: LibraryId, handle: LibraryHandle): VendorLibrary {
    const path = addon.library.path(handle);
    const library = opened.get(`${id} ${path}`) ?? new VendorLibrary(addon, id, handle, path);
    opened.set(`${id} ${path}`, library);
    return library;
  }

  /** Whether this is one of the toolkit's link-time stubs whose string functions return wild pointers. */
  get isStub(): boolean {
    const call = catalogue[this.id].versionCall;
    const { library } = this.addon;
    this.stub ??=
      call !== undefined &&
      !this.mock &&
      library.has(this.handle, call.symbol) &&
      !library.answersVersion(this.handle, call.symbol, call.shape === 'major-minor');
    return this.stub;
  }

  /** The library's own name and text for a code, where it knows the code. */
  strings(code: number): VendorStrings {
    let strings = this.known.get(code);
    if (!strings) {
      const functions = catalogue[this.id].strings;
      strings = { name: this.lookUp(functions?.name, code), text: this.lookUp(functions?.text, code) };
      if (this.known.size < MAX_CACHED_CODES) this.known.set(code, strings);
    }
    return strings;
  }

  /** The driver's own log lines for the failure that is being checked. */
  takeLog(code: number, call: string | undefined): string | undefined {
    this.log ??= new DriverLog(this.addon.cuda.logReader(this.handle), this.addon.process.threadIds());
    return this.log.take(code, call);
  }

  private lookUp(symbol: string | undefined, code: number): string | undefined {
    if (!symbol || this.isStub) return undefined;
    const out = catalogue[this.id].strings?.out ?? false;
    const ask = (asked: number) => this.addon.library.lookUp(this.handle, symbol, asked, out);
    const answer = ask(code);
    // This also silences NVML's stub, which answers every code with the same warning.
    return answer && (out || answer !== ask(NO_SUCH_CODE)) ? answer.trim() : undefined;
  }
}
