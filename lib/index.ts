import { join } from 'node:path';
import { mockOverride } from './mock/override';
import { setOverride } from './native/resolver';
import { unbundledRoot } from './package-root';

setOverride(mockOverride);

export type { Checks, OpenclChecks } from './check/checks';
export { type Result, toResult, withDefault } from './check/result';
export { type Launch, type Range, validateLaunch } from './check/validate-launch';
export type { WrapOptions, Wrapped } from './check/wrap';
export type { Api, ProbeApi } from './device/api';
export type { CudaDevice } from './device/cuda';
export type { SmokeStep } from './device/job';
export type { OpenclDevice, OpenclDeviceType, OpenclPlatform } from './device/opencl';
export type { Reason } from './device/reason';
export type { VulkanDevice, VulkanDeviceType } from './device/vulkan';
export { type DoctorCheck, type DoctorOptions, type DoctorReport, doctor } from './doctor';
export { type AnyBackendError, BackendError, type BackendErrors, backendErrors } from './errors/backend-error';
export type { BackendErrorDetails, BackendErrorKind, BackendPhase } from './errors/backend-kinds';
export { attach } from './errors/factory';
export { fatalError } from './errors/fatal-error';
export { formatError, printError } from './errors/format';
export { GpuError, isGpuError } from './errors/gpu-error';
export { type AnyKernelError, KernelError, type KernelErrors, kernelErrors } from './errors/kernel-error';
export type { KernelErrorDetails, KernelErrorKind } from './errors/kernel-kinds';
export type { LogSource } from './errors/log';
export type { SerializedError } from './errors/plain';
export { type ProblemDetails, ProblemError } from './errors/problem-error';
export { reviveError, serializeError } from './errors/serialize';
export { CLError, CudaException, type ErrorDetails, HipError, StatusError, VulkanError } from './errors/status-error';
export {
  type ExplainOptions,
  explain,
  type Finding,
  fromError,
  type MissingLibraryFinding,
  type ProblemFinding,
  type StatusFinding,
} from './explain';
export { toAttributes } from './explain/attributes';
export * from './generated/exports';
export { type HealthOptions, type HealthReport, health } from './health';
export type { DeviceHealth, HealthProblem, HealthReason } from './health/types';
export { type Availability, type ProbeOptions, type ProbeReport, type ProbeResults, probe } from './isolated/probe';
export { type SmokeOptions, type SmokeReport, type SmokeTarget, smokeTest } from './isolated/smoke';
export type { Library } from './libraries';
export type { MockMode } from './mock/mode';
export type { DeviceLimits } from './native/bindings';
export type { GpuProcess } from './native/nvml-bindings';
export type { LibraryId } from './status/catalogue';
export type { Blame, Facts } from './status/facts';
export type { Category, StatusInfo } from './status/types';
export { supervise } from './supervise';
export { type RetryOptions, retryOnOutOfMemory } from './supervise/retry';
export type { Restart, Supervised, SuperviseOptions } from './supervise/types';

/**
 * The folder of `gpu_errors.h`, for an addon's include path.
 * @example "include_dirs": ["<!(node -p \"require('gpu-errors').includeDir\")"]
 */
export const includeDir: string = join(unbundledRoot, 'native', 'include');
