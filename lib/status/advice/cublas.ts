import type { AdviceTable } from '../types';
import { checkInstallation, findEarlierFault } from './sentences';

const readLog = 'Set CUBLAS_LOGINFO_DBG=1 and CUBLAS_LOGDEST_DBG=stderr to see the arguments that arrive.';

export const cublas: AdviceTable<'cublas'> = {
  CUBLAS_STATUS_NOT_INITIALIZED: {
    category: 'installation',
    hint:
      `${checkInstallation} Usually cublasCreate could not start, because GPU memory is full, the driver is missing ` +
      'or too old, or an earlier kernel faulted; otherwise a handle was used that had not been created.',
    calls: {
      cublasCreate:
        'Free some GPU memory, and check nvidia-smi and `npx gpu-errors doctor` for a usable GPU and driver, since ' +
        'cuBLAS could not set itself up. If CUDA worked earlier in this process, a kernel fault may have broken the ' +
        'context, so rerun with CUDA_LAUNCH_BLOCKING=1 to find the first failure.',
    },
  },
  CUBLAS_STATUS_ALLOC_FAILED: {
    category: 'out-of-memory',
    hint:
      'Free GPU memory or use a smaller model or batch, and reuse one handle: cuBLAS found no room for its handle or ' +
      "workspace, often because a framework's cache holds it all. If `npx gpu-errors health` shows plenty free, " +
      'rerun with CUDA_LAUNCH_BLOCKING=1 to find an earlier kernel fault, such as an index out of range.',
  },
  CUBLAS_STATUS_INVALID_VALUE: {
    category: 'invalid-usage',
    hint:
      'An argument was refused, most often a leading dimension: cuBLAS is column-major, so lda, ldb and ldc must be ' +
      'at least the row count of each matrix as stored. If the arguments are right, check for cuBLAS and cuBLASLt ' +
      `from different CUDA versions on the library path. ${readLog}`,
  },
  CUBLAS_STATUS_ARCH_MISMATCH: {
    category: 'unsupported',
    hint:
      "The routine or precision needs a newer GPU, or this cuBLAS has dropped the GPU's architecture. Use 32-bit " +
      "floats, or install a cuBLAS version that supports the GPU's compute capability.",
  },
  CUBLAS_STATUS_MAPPING_ERROR: {
    category: 'invalid-usage',
    hint:
      'A transfer to or from GPU memory failed, as in cublasSetMatrix or cublasGetVector, through a wrong pointer ' +
      'or size or because an earlier kernel faulted. Check which pointer is on the device, and the element size. ' +
      `${findEarlierFault}`,
  },
  CUBLAS_STATUS_EXECUTION_FAILED: {
    category: 'kernel-fault',
    hint:
      'Restart the process, and rerun with CUDA_LAUNCH_BLOCKING=1 or under compute-sanitizer to find the first ' +
      'failure. The cause is often outside cuBLAS: an earlier kernel fault, a host or freed pointer, or sizes larger ' +
      'than the buffers. On a recent GPU, check that this cuBLAS is new enough for it.',
  },
  CUBLAS_STATUS_INTERNAL_ERROR: {
    category: 'internal',
    hint:
      'Check free GPU memory, and that cublasSetPointerMode matches where alpha and beta live. A CUDA operation ' +
      `inside cuBLAS failed, which also follows from an earlier kernel fault. ${findEarlierFault}`,
  },
  CUBLAS_STATUS_NOT_SUPPORTED: {
    category: 'unsupported',
    hint:
      'cuBLAS has no kernel for this mix of data types, compute type, transposition and alignment on this GPU. ' +
      'bfloat16 generally needs compute capability 8.0, and 8-bit types need aligned pointers and leading ' +
      'dimensions. Try 32-bit floats, or pad the dimensions to multiples of 16.',
  },
  CUBLAS_STATUS_LICENSE_ERROR: {
    category: 'installation',
    hint:
      'A license check failed, which current cuBLAS releases are not expected to need. Check which cuBLAS the ' +
      'process loads, and replace an old one with a current release.',
  },
};
