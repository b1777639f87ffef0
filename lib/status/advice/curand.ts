import type { AdviceTable } from '../types';
import { checkInstallation, findEarlierFault } from './sentences';

export const curand: AdviceTable<'curand'> = {
  CURAND_STATUS_VERSION_MISMATCH: {
    category: 'installation',
    description: 'the header and the library differ in version',
    hint:
      'The program was built against another cuRAND than the one it loaded. Compare curandGetVersion with the ' +
      "build's version, then fix the library path or rebuild.",
  },
  CURAND_STATUS_NOT_INITIALIZED: {
    category: 'invalid-usage',
    description: 'the generator has not been created',
    hint:
      'The generator is null or was never made, often because a failure of curandCreateGenerator went unnoticed. ' +
      "Check that call's status, and do not use a generator after destroying it.",
  },
  CURAND_STATUS_ALLOCATION_FAILED: {
    category: 'out-of-memory',
    description: 'out of memory for the generator',
    hint:
      'A generator allocates its state on first use, so this can appear well after it was created. Check free ' +
      'memory with `npx gpu-errors health`, and reuse one generator in place of many.',
  },
  CURAND_STATUS_TYPE_ERROR: {
    category: 'invalid-usage',
    description: 'the generator is of the wrong type',
    hint:
      'The call does not apply to this kind of generator: seeds are for pseudorandom ones, dimensions for ' +
      'quasirandom ones, and curandGenerateLongLong for 64-bit Sobol. Create the generator with a type that fits ' +
      'the call.',
  },
  CURAND_STATUS_OUT_OF_RANGE: {
    category: 'invalid-usage',
    description: 'an argument is out of range',
    hint:
      'A setting does not suit this generator, such as an ordering of another type, a dimension count outside 1 to ' +
      "20000, or a Poisson mean that is not positive. Check the value against the generator's type.",
  },
  CURAND_STATUS_LENGTH_NOT_MULTIPLE: {
    category: 'invalid-usage',
    description: 'the count is not a multiple of the required size',
    hint:
      'Pseudorandom normal and log-normal values come in pairs, so the count must be even, and a quasirandom count ' +
      'must be a multiple of the dimensions. Round the count and the buffer up, and ignore the extra values.',
  },
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED: {
    category: 'unsupported',
    description: 'the GPU lacks double precision',
    hint:
      'The generator or output type needs double precision, which only very old GPUs lack. Generate floats with ' +
      'another generator than MRG32k3a, or use curandCreateGeneratorHost.',
  },
  CURAND_STATUS_LAUNCH_FAILURE: {
    category: 'kernel-fault',
    description: "the generator's kernel could not run",
    hint:
      'Common causes are a host pointer given to a device generator, a buffer smaller than the count, and a cuRAND ' +
      'with no code for this GPU. Check the output buffer, then call cudaGetLastError for the CUDA status.',
  },
  CURAND_STATUS_PREEXISTING_FAILURE: {
    category: 'kernel-fault',
    description: 'an earlier CUDA error was still pending',
    hint:
      'cuRAND found an error left by an earlier CUDA call or kernel, so this call is not the cause. Read it with ' +
      'cudaGetLastError, and rerun with CUDA_LAUNCH_BLOCKING=1 to find where it arose.',
  },
  CURAND_STATUS_INITIALIZATION_FAILED: {
    category: 'installation',
    description: 'the CUDA runtime could not start',
    hint: `cuRAND found no usable GPU or driver, or could not get a context on the GPU. ${checkInstallation}`,
  },
  CURAND_STATUS_ARCH_MISMATCH: {
    category: 'unsupported',
    description: 'the GPU lacks a required feature',
    hint:
      "This generator or this cuRAND release does not support the GPU's architecture. Use a release that covers " +
      'its compute capability, or generate on the CPU with curandCreateGeneratorHost.',
  },
  CURAND_STATUS_INTERNAL_ERROR: {
    category: 'internal',
    description: 'the library failed internally',
    hint:
      'cuRAND gives no reason, and a context broken by an earlier kernel is one possible cause. ' +
      `${findEarlierFault}`,
  },
};
