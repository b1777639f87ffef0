import type { Kind } from './kinds';

const SOURCE_PREVIEW_LENGTH = 120;

/** The `details` of each kind of `BackendError`: its constructor's arguments by name. */
export interface BackendErrorDetails {
  unknown_intrinsic: { name: string };
  invalid_arg_count: { intrinsic: string; expected: number; got: number };
  unsupported_construct: { construct: string; reason: string };
  type_error: { expr: string; expected: string; got: string };
  invalid_memory_space: { decl: string; space: string };
  unsupported_type: { typeName: string };
  no_device_selected: { operation: string };
  device_not_found: { deviceId: number; deviceCount: number };
  compilation_failed: { source: string; log: string };
  module_load_failed: { size: number; reason: string };
  kernel_launch_failed: { kernelName: string; reason: string };
  memory_allocation_failed: { bytes: number | bigint; reason: string };
  memory_copy_failed: { direction: string; bytes: number | bigint; reason: string };
  context_error: { operation: string; reason: string };
  synchronization_failed: { reason: string };
  unsupported_source_lang: { lang: string };
  backend_unavailable: { reason: string };
  library_not_found: { library: string; paths: readonly string[] };
  initialization_failed: { reason: string };
  feature_not_supported: { feature: string };
}

/** The `kind` of a `BackendError`. */
export type BackendErrorKind = keyof BackendErrorDetails;

/** When a backend failed: while generating code, while running it, or while being loaded. */
export type BackendPhase = 'codegen' | 'runtime' | 'plugin';

export const backendKinds: { [K in BackendErrorKind]: Kind<BackendErrorDetails[K]> & { phase: BackendPhase } } = {
  unknown_intrinsic: {
    phase: 'codegen',
    params: ['name'],
    category: 'compilation',
    message: ({ name }) => `Unknown intrinsic: ${name}`,
    hint: "The kernel calls a built-in that this backend cannot translate. Check its spelling against the backend's list.",
  },
  invalid_arg_count: {
    phase: 'codegen',
    params: ['intrinsic', 'expected', 'got'],
    category: 'compilation',
    message: ({ intrinsic, expected, got }) => `Intrinsic ${intrinsic} expects ${expected} argument(s), but got ${got}`,
    hint: "Correct the call in the kernel's source. A built-in of the same name may differ between CUDA and OpenCL.",
  },
  unsupported_construct: {
    phase: 'codegen',
    params: ['construct', 'reason'],
    category: 'unsupported',
    message: ({ construct, reason }) => `Unsupported construct ${construct}: ${reason}`,
    hint: 'Device code allows less than host code. Rewrite that part with plain loops and arrays, or do it on the host.',
  },
  type_error: {
    phase: 'codegen',
    params: ['expr', 'expected', 'got'],
    category: 'compilation',
    message: ({ expr, expected, got }) => `Type error in ${expr}: expected ${expected}, but got ${got}`,
    hint: 'Convert the value explicitly, or change the declaration that it comes from.',
  },
  invalid_memory_space: {
    phase: 'codegen',
    params: ['decl', 'space'],
    category: 'compilation',
    message: ({ decl, space }) => `Invalid memory space ${space} for ${decl}`,
    hint: 'Use global memory for buffers from the host, and shared or local memory only inside a kernel.',
  },
  unsupported_type: {
    phase: 'codegen',
    params: ['typeName'],
    category: 'unsupported',
    message: ({ typeName }) => `Unsupported type: ${typeName}`,
    hint: 'Use a fixed-size number type that the device has. Doubles and halves need an extension on some devices.',
  },
  no_device_selected: {
    phase: 'runtime',
    params: ['operation'],
    category: 'invalid-usage',
    message: ({ operation }) => `No device is selected for ${operation}`,
    hint: 'Select a device first, on the thread that does the work.',
  },
  device_not_found: {
    phase: 'runtime',
    params: ['deviceId', 'deviceCount'],
    category: 'no-device',
    message: ({ deviceId, deviceCount }) => `Device ${deviceId} was not found: there are ${deviceCount} device(s)`,
    hint: 'Devices count from 0, and CUDA_VISIBLE_DEVICES hides and renumbers them. Run `npx gpu-errors doctor` to list them.',
  },
  compilation_failed: {
    phase: 'runtime',
    params: ['source', 'log'],
    category: 'compilation',
    message: ({ source, log }) =>
      `Compilation failed: ${log}\nSource: ${source.length > SOURCE_PREVIEW_LENGTH ? `${source.slice(0, SOURCE_PREVIEW_LENGTH)}...` : source}`,
    hint: 'Mend the first error in the log, since later ones often follow from it. The whole log is in error.log.',
  },
  module_load_failed: {
    phase: 'runtime',
    params: ['size', 'reason'],
    category: 'compilation',
    message: ({ size, reason }) => `Loading a module of ${size} bytes failed: ${reason}`,
    hint: "Check that the module is complete, and built for this GPU's architecture by a toolkit that the driver supports.",
  },
  kernel_launch_failed: {
    phase: 'runtime',
    params: ['kernelName', 'reason'],
    category: 'kernel-fault',
    message: ({ kernelName, reason }) => `Launching kernel '${kernelName}' failed: ${reason}`,
    hint: "Check the ranges with validateLaunch(), and the arguments against the kernel's signature.",
  },
  memory_allocation_failed: {
    phase: 'runtime',
    params: ['bytes', 'reason'],
    category: 'out-of-memory',
    message: ({ bytes, reason }) => `Allocating ${bytes} bytes failed: ${reason}`,
    hint: 'Free buffers that are no longer needed or use a smaller batch, and see what other processes hold on the device (with an NVIDIA GPU, `npx gpu-errors health`).',
  },
  memory_copy_failed: {
    phase: 'runtime',
    params: ['direction', 'bytes', 'reason'],
    category: 'invalid-usage',
    message: ({ direction, bytes, reason }) => `Copying ${bytes} bytes (${direction}) failed: ${reason}`,
    hint: 'Check that both buffers are alive and hold that many bytes. A copy also reports the fault of an earlier kernel.',
  },
  context_error: {
    phase: 'runtime',
    params: ['operation', 'reason'],
    category: 'internal',
    message: ({ operation, reason }) => `Context error in ${operation}: ${reason}`,
    hint: 'Check that the context is alive and current on this thread, and that no earlier fault has ended it.',
  },
  synchronization_failed: {
    phase: 'runtime',
    params: ['reason'],
    category: 'kernel-fault',
    message: ({ reason }) => `Synchronization failed: ${reason}`,
    hint: 'The fault is usually in work queued earlier. Synchronise after each launch to find which one.',
  },
  unsupported_source_lang: {
    phase: 'plugin',
    params: ['lang'],
    category: 'unsupported',
    message: ({ lang }) => `Unsupported source language: ${lang}`,
    hint: "Give the kernel in this backend's own language, or choose the backend that compiles this one.",
  },
  backend_unavailable: {
    phase: 'plugin',
    params: ['reason'],
    category: 'installation',
    message: ({ reason }) => `The backend is unavailable: ${reason}`,
    hint: 'Run `npx gpu-errors doctor` to see what is missing, or fall back to another backend.',
  },
  library_not_found: {
    phase: 'plugin',
    params: ['library', 'paths'],
    category: 'installation',
    message: ({ library, paths }) => `Library ${library} was not found. Tried: ${paths}`,
    hint: 'Install the library, or add its folder to LD_LIBRARY_PATH (PATH on Windows). `npx gpu-errors doctor` shows what is there.',
  },
  initialization_failed: {
    phase: 'plugin',
    params: ['reason'],
    category: 'installation',
    message: ({ reason }) => `Initialization failed: ${reason}`,
    hint: 'Run `npx gpu-errors doctor`, and reinstall the driver or library that it names.',
  },
  feature_not_supported: {
    phase: 'plugin',
    params: ['feature'],
    category: 'unsupported',
    message: ({ feature }) => `Feature not supported: ${feature}`,
    hint: 'Test for the feature before using it and keep a path without it, or use a newer driver or device.',
  },
};
