import { toStatus } from '../arguments/status';
import { unknownName } from '../arguments/suggest';
import { loadedLibrary } from '../native/resolver';
import type { VendorLibrary } from '../native/vendor-library';
import { catalogue, isLibraryId, type LibraryFacts, type LibraryId, libraryIds } from '../status/catalogue';
import { isSuccess } from '../status/codes';
import { interpret } from '../status/describe';
import { describeSizes, type Facts, type GivenFacts, validFacts } from '../status/facts';
import { callName } from './call-name';
import { reportFailure } from './failures';
import { brand, defineHidden, GpuError } from './gpu-error';
import { type LogSource, readLog } from './log';
import { type Boundary, withoutStack } from './stack';

/** What is known about a failure beside its status. */
export interface ErrorDetails {
  /** The function that failed. */
  call?: string | undefined;
  /** Your own words, put in front of the message. */
  message?: string | undefined;
  /** A build log, or a function that fetches it and is called only on failure. */
  log?: LogSource | undefined;
  /** The inner error. */
  cause?: unknown;
  /** Sizes and other figures that you know. The error carries them, and its hint starts with the sizes. */
  facts?: GivenFacts | undefined;
}

/** The id of an NVIDIA library. */
export type CudaLibraryId = Exclude<LibraryId, 'opencl' | 'vulkan' | 'hip'>;

/** The class of a library's errors. */
export type StatusErrorOf<Id extends LibraryId> = Id extends 'opencl'
  ? CLError
  : Id extends 'vulkan'
    ? VulkanError
    : Id extends 'hip'
      ? HipError
      : CudaException;

/** All that an error is built from. */
interface Failure {
  library: LibraryId;
  code: number;
  /** The loaded library that returned it, which gives its text and its `mock` label. */
  source: VendorLibrary | undefined;
  call: string | undefined;
  message: string | undefined;
  log: string | undefined;
  cause: unknown;
  facts: Facts | undefined;
}

const STUB = {
  category: 'installation',
  hint: "The loaded library is the toolkit's stub, which is only for linking, and this status is not a real one. Take the stubs folder out of the library path, and use the library in the folder above it.",
} as const;

/**
 * The base of `CudaException`, `CLError`, `VulkanError` and `HipError`. Like a `DOMException`, it has a number and a name.
 * @example if (error instanceof StatusError) console.log(error.library, error.code, error.name);
 */
export abstract class StatusError extends GpuError {
  /** The status, kept even when it is unknown. */
  declare readonly code: number;
  /** The status's name, or `'UNKNOWN_STATUS'`. */
  declare readonly name: string;
  /** The vendor's text, or ours where the vendor has none. */
  declare readonly description: string;
  declare readonly library: LibraryId;
  /** The function that failed. */
  declare readonly call?: string;
  /** True where the library is the mock. */
  declare readonly mock: boolean;
  /** The C++ file of a `GPU_THROW_IF_FAILED`. */
  declare readonly file?: string;
  /** The line in `file`. */
  declare readonly line?: number;

  /** @internal */
  constructor(failure: Failure) {
    if (new.target === StatusError)
      throw new TypeError('StatusError is abstract. Make a CudaException, CLError, VulkanError or HipError.');
    const { library, code, source, call, message, log, cause, facts } = failure;
    const { name, description, category, fatal, hint } = interpret(library, code, call, source?.strings(code));

    const text = `${message ? `${message}: ` : ''}${call ? `${call} failed: ` : ''}${description} (${name}, ${code})`;
    super(text, cause === undefined ? undefined : { cause });
    this.name = name;
    this.code = code;
    this.library = library;
    if (call) this.call = call;
    this.category = source?.isStub ? STUB.category : category;
    this.fatal = fatal;
    this.mock = source?.mock ?? false;
    this.hint = source?.isStub ? STUB.hint : hint;
    if (log) this.log = log;
    if (facts) Object.assign(this, { facts, hint: `${describeSizes(facts)} ${this.hint}`.trimStart() });
    defineHidden(this, 'description', description);
  }
}
brand(StatusError, 'StatusError', ['CudaException', 'CLError']);

/** A failure that a caller describes. Unlike a check, this takes nothing from the driver's log. */
function describedFailure(library: LibraryId, status: number, details: ErrorDetails): Failure {
  const call = callName(details.call);
  const code = toStatus(library, status, call);
  if (isSuccess(library, code))
    throw new RangeError(`Status ${code} means success in ${library}, so there is no error to build from it`);
  const { message, cause } = details;
  return {
    library,
    code,
    source: loadedLibrary(library),
    call,
    message,
    log: readLog(details.log),
    cause,
    facts: validFacts(details.facts),
  };
}

const cudaLibraryIds = libraryIds.filter((id) => catalogue[id].errorClass === 'CudaException');

const asDetails = <T extends ErrorDetails>(options: T | string | undefined) =>
  (typeof options === 'string' ? { message: options } : (options ?? {})) as Partial<T>;

/**
 * A failure status of the CUDA driver or of any other NVIDIA library.
 * @example throw new CudaException(2, { library: 'cudart', call: 'cudaMalloc', message: 'loading weights' });
 */
export class CudaException extends StatusError {
  declare readonly library: CudaLibraryId;

  constructor(code: number, options?: ErrorDetails & { library?: CudaLibraryId | undefined }) {
    const details = asDetails(options);
    const library: unknown = details.library ?? 'cuda';
    if (!isLibraryId(library) || !cudaLibraryIds.includes(library))
      throw unknownName('NVIDIA library', library, cudaLibraryIds);
    super(describedFailure(library, code, details));
  }

  /**
   * Throws unless a status of the CUDA driver is success.
   * @example CudaException.throwIfFailed(cuInit(0), 'cuInit');
   */
  static throwIfFailed(status: number, call?: string | ErrorDetails): void {
    if (status !== 0) throw checkedError('cuda', status, call, CudaException.throwIfFailed);
  }
}
brand(CudaException, 'CudaException');

/**
 * A failure status of OpenCL.
 * @example throw new CLError(-11, { call: 'clBuildProgram', log: buildLog });
 */
export class CLError extends StatusError {
  declare readonly library: 'opencl';

  constructor(code: number, options?: ErrorDetails) {
    super(describedFailure('opencl', code, asDetails(options)));
  }

  /**
   * Throws unless an OpenCL status is success.
   * @example CLError.throwIfFailed(clFinish(queue), 'clFinish');
   */
  static throwIfFailed(status: number, call?: string | ErrorDetails): void {
    if (status !== 0) throw checkedError('opencl', status, call, CLError.throwIfFailed);
  }
}
brand(CLError, 'CLError');

/**
 * A failure of Vulkan, which is a negative `VkResult`.
 * @example throw new VulkanError(-2, { call: 'vkAllocateMemory', message: 'loading weights' });
 */
export class VulkanError extends StatusError {
  declare readonly library: 'vulkan';

  constructor(code: number, options?: ErrorDetails) {
    super(describedFailure('vulkan', code, asDetails(options)));
  }

  /**
   * Throws where a `VkResult` is negative. A positive one, such as `VK_TIMEOUT`, is no failure.
   * @example VulkanError.throwIfFailed(vkQueueWaitIdle(queue), 'vkQueueWaitIdle');
   */
  static throwIfFailed(status: number, call?: string | ErrorDetails): void {
    if (status !== 0 && !isSuccess('vulkan', status))
      throw checkedError('vulkan', status, call, VulkanError.throwIfFailed);
  }
}
brand(VulkanError, 'VulkanError');

/**
 * A failure status of AMD's HIP runtime.
 * @example throw new HipError(2, { call: 'hipMalloc', message: 'loading weights' });
 */
export class HipError extends StatusError {
  declare readonly library: 'hip';

  constructor(code: number, options?: ErrorDetails) {
    super(describedFailure('hip', code, asDetails(options)));
  }

  /**
   * Throws unless a HIP status is success.
   * @example HipError.throwIfFailed(hipInit(0), 'hipInit');
   */
  static throwIfFailed(status: number, call?: string | ErrorDetails): void {
    if (status !== 0) throw checkedError('hip', status, call, HipError.throwIfFailed);
  }
}
brand(HipError, 'HipError');

/** @internal */
export const STATUS_CLASSES = { CudaException, CLError, VulkanError, HipError } satisfies Record<
  LibraryFacts['errorClass'],
  unknown
>;

/** An error of the class that the library's entry names. */
function errorOf(failure: Failure): StatusErrorOf<LibraryId> {
  return Reflect.construct(StatusError, [failure], STATUS_CLASSES[catalogue[failure.library].errorClass]);
}

/** The error for a status that was read somewhere, and not returned by a call in this process. */
export function createStatusError(library: LibraryId, code: number, details: ErrorDetails): StatusErrorOf<LibraryId> {
  return errorOf(describedFailure(library, code, details));
}

/** Gathers what is known about a call that has just failed. */
function checkedFailure(library: LibraryId, status: unknown, details: ErrorDetails): Failure {
  const call = callName(details.call);
  const code = toStatus(library, status, call);
  const source = loadedLibrary(library, code);
  // The driver's log is read first, because the caller's log function and the lookups of texts may write to it.
  const driver = library === 'cuda' ? source : library === 'cudart' ? loadedLibrary('cuda') : undefined;
  const driverLog = driver?.takeLog(code, call);
  const ownLog = readLog(details.log);
  const log = ownLog && driverLog ? `${ownLog}\n${driverLog}` : ownLog || driverLog;
  return {
    library,
    code,
    source,
    call,
    message: details.message,
    log,
    cause: details.cause,
    facts: validFacts(details.facts),
  };
}

/**
 * The error for a call that has just failed, or the TypeError for what is no status. Every check ends here. `complete`
 * adds what only the caller knows, before any subscriber sees the error.
 */
export function checkedError(
  library: LibraryId,
  status: unknown,
  call: string | ErrorDetails | undefined,
  boundary: Boundary,
  complete?: (error: Error) => void,
): Error {
  let error: Error;
  let failed: GpuError | undefined;
  try {
    const failure = checkedFailure(library, status, typeof call === 'object' && call ? call : { call });
    failed = withoutStack(() => errorOf(failure));
    error = failed;
  } catch (noStatus) {
    error = noStatus as Error;
  }
  Error.captureStackTrace(error, boundary);
  complete?.(error);
  if (failed) reportFailure(failed);
  return error;
}
