import type { AdviceTable } from '../types';
import { addToSearchPath, checkInstallation, findEarlierFault, whoHoldsMemory } from './sentences';

export const cufft: AdviceTable<'cufft'> = {
  CUFFT_INVALID_PLAN: {
    category: 'invalid-usage',
    description: 'the plan handle is not valid',
    hint:
      'The plan was never made, its creation failed, or it was destroyed already. Check the status of the call ' +
      'that made it, and note that a cufftHandle is an int, not a pointer.',
  },
  CUFFT_ALLOC_FAILED: {
    category: 'out-of-memory',
    description: 'out of memory for the plan',
    hint:
      "A plan's work area can be several times the size of the data, most of all for lengths with large prime " +
      'factors. Destroy unused plans with cufftDestroy, use a smaller batch, or pad the length to a product of 2, ' +
      `3, 5 and 7. ${whoHoldsMemory}`,
  },
  CUFFT_INVALID_TYPE: {
    category: 'invalid-usage',
    description: 'the transform type is not valid',
    hint:
      'The transform or callback type is not one that this call takes. Pass a cufftType such as CUFFT_C2C or ' +
      'CUFFT_R2C, whose numbers do not start at 0, and check the order of the arguments.',
  },
  CUFFT_INVALID_VALUE: {
    category: 'invalid-usage',
    description: 'a pointer or parameter is not valid',
    hint:
      'Typically a data pointer is null or misaligned, or the rank, stride or direction is out of range. Pass ' +
      'device pointers aligned to the complex type, and CUFFT_FORWARD or CUFFT_INVERSE as the direction.',
  },
  CUFFT_INTERNAL_ERROR: {
    category: 'internal',
    description: 'the library or the driver failed internally',
    hint:
      'cuFFT reports many CUDA problems this way: no usable driver or GPU, full GPU memory, an earlier kernel ' +
      "fault, or a cuFFT older than the GPU, such as CUDA 11.7's on an RTX 4090. Check free memory in nvidia-smi, " +
      'run `npx gpu-errors doctor`, and try a newer cuFFT.',
  },
  CUFFT_EXEC_FAILED: {
    category: 'kernel-fault',
    description: 'the transform could not run on the GPU',
    hint:
      'Common causes are host pointers, buffers smaller than the plan expects, a plan made on another GPU, and an ' +
      'earlier kernel fault. Check the sizes, remembering that a real transform of n points has n/2+1 complex ' +
      `values. ${findEarlierFault}`,
  },
  CUFFT_SETUP_FAILED: {
    category: 'installation',
    description: 'the library could not start',
    hint:
      'cuFFT could not set itself up, which points at the driver or the GPU more than at the transform. ' +
      `${checkInstallation}`,
  },
  CUFFT_INVALID_SIZE: {
    category: 'invalid-usage',
    description: 'the transform size is not valid',
    hint:
      'A length or the batch count is zero, negative or too large, often because the input is empty. Check each ' +
      'one, use cufftMakePlanMany64 for sizes beyond 32 bits, and keep half-precision lengths to powers of two.',
  },
  CUFFT_UNALIGNED_DATA: {
    category: 'invalid-usage',
    description: 'the data is not aligned',
    hint:
      'Old cuFFT versions return this for a pointer that starts in the middle of an aligned block. Pass the start ' +
      'of a device allocation, or copy the slice into its own buffer.',
  },
  CUFFT_INCOMPLETE_PARAMETER_LIST: {
    category: 'invalid-usage',
    description: 'a required parameter is missing',
    hint:
      'The call lacks something that the plan needs, a status that only cuFFT before CUDA 13 has. Check for null ' +
      'arguments, and finish setting up the plan before executing it.',
  },
  CUFFT_INVALID_DEVICE: {
    category: 'invalid-usage',
    description: 'the device does not match the plan',
    hint:
      'The plan runs on another GPU than the one it was made for, or a multi-GPU list names a GPU that cannot be ' +
      "used. Select the plan's device with cudaSetDevice first, and keep one plan per GPU.",
  },
  CUFFT_PARSE_ERROR: {
    category: 'internal',
    description: 'stored plan data could not be read',
    hint:
      'cuFFT could not read its own records of plans, a status that only versions before CUDA 13 have. Create the ' +
      'plan afresh, and reinstall or update cuFFT if it happens again.',
  },
  CUFFT_NO_WORKSPACE: {
    category: 'invalid-usage',
    description: 'the plan has no work area',
    hint:
      'Automatic allocation was switched off for this plan, and no work area was supplied in its place. Allocate ' +
      'the size that cufftGetSize reports, and pass it to cufftSetWorkArea before executing.',
  },
  CUFFT_NOT_IMPLEMENTED: {
    category: 'unsupported',
    description: 'the feature is not implemented',
    hint:
      'This cuFFT build lacks the feature; callbacks set with cufftXtSetCallback, for one, need the static ' +
      'library. Use a build that has it, or do that step in a kernel of your own.',
  },
  CUFFT_LICENSE_ERROR: {
    category: 'installation',
    description: 'the license check failed',
    hint:
      'Very old cuFFT versions wanted a license for callbacks, and current ones do not. Update cuFFT, and check ' +
      'that no old copy comes first on the library path.',
  },
  CUFFT_NOT_SUPPORTED: {
    category: 'unsupported',
    description: 'these parameters are not supported together',
    hint:
      'The mix of size, precision, layout and number of GPUs is not one that cuFFT can plan. Try a contiguous ' +
      'single-precision transform on one GPU, then add the options back one at a time.',
  },
  CUFFT_MISSING_DEPENDENCY: {
    category: 'installation',
    description: 'a library that cuFFT needs is missing',
    hint:
      'Install NVRTC and nvJitLink from the same CUDA release as cuFFT, which loads such libraries on demand and ' +
      `could not find one. ${addToSearchPath}`,
  },
  CUFFT_NVRTC_FAILURE: {
    category: 'compilation',
    description: 'run-time compilation of a kernel failed',
    hint:
      'NVRTC failed while cuFFT was building kernels for the plan. Check that NVRTC and its builtins library ' +
      'come from the same CUDA release as cuFFT, and check the name and signature of any callback.',
  },
  CUFFT_NVJITLINK_FAILURE: {
    category: 'compilation',
    description: 'run-time linking of a kernel failed',
    hint:
      'nvJitLink failed while cuFFT was linking kernels for the plan. Use an nvJitLink at least as new as cuFFT ' +
      'and as the compiler of any callback, and check that the callback was compiled to LTO-IR.',
  },
  CUFFT_NVSHMEM_FAILURE: {
    category: 'internal',
    description: 'the NVSHMEM communication layer failed',
    hint:
      'A transform across several processes failed in NVSHMEM, usually in its network setup or for lack of ' +
      'symmetric memory. Rerun with NVSHMEM_DEBUG=INFO, and check that the NVSHMEM version is the one that cuFFTMp ' +
      'needs.',
  },
};
