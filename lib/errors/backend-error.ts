import { type BackendErrorDetails, type BackendErrorKind, type BackendPhase, backendKinds } from './backend-kinds';
import { brand, GpuError } from './gpu-error';
import { byName, codeOfKind, constructorsOf, messageOf } from './kinds';
import { readLog } from './log';

const PHASE_TITLES = { codegen: 'Codegen', runtime: 'Runtime', plugin: 'Plugin' };

/**
 * A failure that has no vendor status. Make one with {@link backendErrors}.
 * @example if (error instanceof BackendError && error.kind === 'library_not_found') useCpu();
 */
export class BackendError<K extends BackendErrorKind = BackendErrorKind> extends GpuError {
  /** The kind in Node's style, such as `'ERR_GPU_LIBRARY_NOT_FOUND'`. */
  declare readonly code: string;
  declare readonly backend: string;
  declare readonly phase: BackendPhase;
  declare readonly kind: K;
  declare readonly details: BackendErrorDetails[K];
  /** For a library that was not found: the environment variable that named its file, so that no other was tried. */
  declare readonly variable?: string;

  /** Lets `instanceof` narrow to the union on `kind`. */
  declare static [Symbol.hasInstance]: (value: unknown) => value is AnyBackendError;

  constructor(backend: string, kind: K, details: BackendErrorDetails[K]) {
    const row = backendKinds[kind];
    const log = 'log' in details ? readLog(details.log) : undefined;
    super(`[${backend} ${PHASE_TITLES[row.phase]}] ${messageOf(row, { ...details, log })}`);
    const { phase, category, hint } = row;
    Object.assign(this, { code: codeOfKind(kind), backend, phase, kind, details, category, fatal: false, hint });
    if (log) this.log = log;
  }
}
brand(BackendError, 'BackendError');

/** Every `BackendError`, as a union in which `kind` decides the type of `details`. */
export type AnyBackendError = { [K in BackendErrorKind]: BackendError<K> }[BackendErrorKind];

/** The constructors of `BackendError`, bound to one backend. */
export interface BackendErrors {
  readonly backend: string;
  unknownIntrinsic(name: string): BackendError<'unknown_intrinsic'>;
  invalidArgCount(intrinsic: string, expected: number, got: number): BackendError<'invalid_arg_count'>;
  unsupportedConstruct(construct: string, reason: string): BackendError<'unsupported_construct'>;
  typeError(expr: string, expected: string, got: string): BackendError<'type_error'>;
  invalidMemorySpace(decl: string, space: string): BackendError<'invalid_memory_space'>;
  unsupportedType(typeName: string): BackendError<'unsupported_type'>;
  noDeviceSelected(operation: string): BackendError<'no_device_selected'>;
  deviceNotFound(deviceId: number, deviceCount: number): BackendError<'device_not_found'>;
  compilationFailed(source: string, log: string): BackendError<'compilation_failed'>;
  moduleLoadFailed(size: number, reason: string): BackendError<'module_load_failed'>;
  kernelLaunchFailed(kernelName: string, reason: string): BackendError<'kernel_launch_failed'>;
  memoryAllocationFailed(bytes: number | bigint, reason: string): BackendError<'memory_allocation_failed'>;
  memoryCopyFailed(direction: string, bytes: number | bigint, reason: string): BackendError<'memory_copy_failed'>;
  contextError(operation: string, reason: string): BackendError<'context_error'>;
  synchronizationFailed(reason: string): BackendError<'synchronization_failed'>;
  unsupportedSourceLang(lang: string): BackendError<'unsupported_source_lang'>;
  backendUnavailable(reason: string): BackendError<'backend_unavailable'>;
  libraryNotFound(library: string, paths: readonly string[]): BackendError<'library_not_found'>;
  initializationFailed(reason: string): BackendError<'initialization_failed'>;
  featureNotSupported(feature: string): BackendError<'feature_not_supported'>;
}

/**
 * Constructors for the failures of a backend that have no vendor status.
 * @example
 * const errors = backendErrors('CUDA');
 * throw errors.deviceNotFound(3, 2); // [CUDA Runtime] Device 3 was not found: there are 2 device(s)
 */
export function backendErrors(backend: string): BackendErrors {
  if (typeof backend !== 'string' || !backend)
    throw new TypeError("backendErrors needs the backend's name, such as 'CUDA'");
  const constructors = constructorsOf(
    backendKinds,
    (kind, args) => new BackendError(backend, kind, byName(backendKinds[kind].params, args) as never),
  );
  return { backend, ...(constructors as Omit<BackendErrors, 'backend'>) };
}
