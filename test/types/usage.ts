// Compiled by types.test.js, and never run.
import {
  BackendError,
  type CLError,
  CudaException,
  cuda,
  explain,
  HipError,
  health,
  hip,
  isGpuError,
  KernelError,
  opencl,
  ProblemError,
  type Result,
  retryOnOutOfMemory,
  StatusError,
  supervise,
  toResult,
  VulkanError,
  vulkan,
  withDefault,
} from 'gpu-errors';
import { mockGpu } from 'gpu-errors/mock';
import type { LibraryHandle } from 'koffi' with { 'resolution-mode': 'import' };

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Expected, Actual> extends true ? [] : [never]
) => void;

is<{ readonly code: 2 }>()({ code: cuda.Status.CUDA_ERROR_OUT_OF_MEMORY } as const);
// @ts-expect-error: the check above can fail
is<string>()(1);

const copy = cuda.wrap((_to: bigint, _bytes: number) => 0, {
  allow: ['CUDA_ERROR_NOT_READY', 1],
  log: (to) => to.toString(16),
});
is<number>()(copy(1n, 2));
// @ts-expect-error: parameter types carry through
copy(1, 2);
// @ts-expect-error: only koffi's functions have .async
copy.async;
// @ts-expect-error: a status of another library
cuda.wrap(() => 0, { allow: ['CL_INVALID_VALUE'] });
is<Promise<number>>()(cuda.wrap(async () => 0)());

const allocate = cuda.wrapOut((_slot: bigint[], _bytes: number) => 0);
is<bigint>()(allocate(16));
// @ts-expect-error: the wrapper supplies the slot
allocate([0n], 16);
is<bigint>()(cuda.wrapOut((_slot: unknown, _bytes: number) => 0, { slot: BigUint64Array })(16));
is<number>()(cuda.wrapOut((_slot: unknown) => 0, { slot: Int32Array })());

const create = opencl.wrapErrcode((_name: string, _errcode: number[]) => ({ handle: 1 }));
is<{ handle: number }>()(create('blur'));
// @ts-expect-error: the wrapper supplies errcode_ret
create('blur', [0]);

declare const library: LibraryHandle;
const init = cuda.wrap(library.func('int cuInit(uint)'));
is<number>()(init(0));
is<Promise<number>>()(init.async(0));

is<Result<string, CLError>>()(opencl.result(0, String()));
is<Result<string, CudaException>>()(cuda.result(0, String()));
is<Result<string, VulkanError>>()(vulkan.result(0, String()));
is<Result<string, HipError>>()(hip.result(0, String()));
is<{ readonly code: -4 }>()({ code: vulkan.Status.VK_ERROR_DEVICE_LOST } as const);
// @ts-expect-error: HIP is no NVIDIA library
new CudaException(2, { library: 'hip' });
is<Promise<Result<string>>>()(toResult(async () => String()));
is<string | null>()(withDefault(null, () => String()));
is<string>()(opencl.getPlatformInfo(0, 'CL_PLATFORM_NAME'));

declare const error: unknown;
if (isGpuError(error)) is<boolean>()(error.fatal);
if (error instanceof StatusError) is<number>()(error.code);
if (error instanceof VulkanError) is<'vulkan'>()(error.library);
if (error instanceof HipError) is<'hip'>()(error.library);
declare const either: CudaException | HipError | VulkanError;
if (!(either instanceof CudaException) && !(either instanceof HipError)) is<VulkanError>()(either);
if (error instanceof BackendError && error.kind === 'device_not_found') is<number>()(error.details.deviceCount);
if (error instanceof KernelError && error.kind === 'unsupported_argument') is<string>()(error.details.type);

for (const finding of explain('')) is<string | null>()(finding.type === 'status' ? finding.name : finding.file);
for (const finding of explain('', { problems: true })) if (finding.type === 'problem') is<string>()(finding.id);
if (error instanceof ProblemError) is<number | undefined>()(error.facts?.xid);
cuda.throwIfFailed(0, { facts: { requestedBytes: 1n } });

using gpu = mockGpu({ scenario: 'no-device' });
gpu.fail('cuMemAlloc_v2', 'CUDA_ERROR_OUT_OF_MEMORY', { times: 1 });
// @ts-expect-error: no such call
gpu.fail('cuMemAloc', 2);

interface Model {
  version: string;
  embed(text: string, size?: number): Promise<Float32Array>;
  count(): number;
  fail(): never;
  chat(prompt: string): AsyncGenerator<string>;
  digits(): Generator<number>;
}

export async function supervised() {
  await using model = supervise<Model>(new URL('file:///model.js'), { env: process.env, fallbacks: [{ GPU: 'none' }] });
  is<Float32Array>()(await model.call('embed', 'text'));
  is<number>()(await model.call('count'));
  for await (const token of model.stream('chat', 'prompt')) is<string>()(token);
  for await (const digit of model.stream('digits')) is<number>()(digit);
  is<Promise<never>>()(model.call('fail'));
  // @ts-expect-error: a wrong argument
  model.call('embed', 1);
  // @ts-expect-error: no function
  model.call('version');
  // @ts-expect-error: a generator
  model.call('chat', 'prompt');
  // @ts-expect-error: no generator
  model.stream('count');

  const untyped = supervise('model.js');
  (await untyped.call('anything', 1, 2)).length;
  for await (const item of untyped.stream('anything', 1)) item.length;

  is<Float32Array>()(await retryOnOutOfMemory((size) => model.call('embed', 'text', size), { start: 8 }));
  is<(number | null)[]>()((await health()).devices.map(({ freeMemory }) => freeMemory));
}
