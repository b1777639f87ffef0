import type { AdviceTable } from '../types';
import { checkInstallation, findEarlierFault } from './sentences';

const readLog = 'Set CUSPARSE_LOG_LEVEL=1 to have cuSPARSE print its reason.';

export const cusparse: AdviceTable<'cusparse'> = {
  CUSPARSE_STATUS_NOT_INITIALIZED: {
    category: 'installation',
    hint:
      'Check the status of cusparseCreate, and run `npx gpu-errors smoke` to see whether CUDA or cuSPARSE is at ' +
      'fault. Usually it could not start CUDA, because there is no usable GPU or driver or no free GPU memory; ' +
      'otherwise a handle was used that had not been created.',
    calls: {
      cusparseCreate:
        `${checkInstallation} CUDA could not start: there is no visible GPU, the driver is missing or too old for ` +
        "this cuSPARSE, or the GPU's memory is full.",
    },
  },
  CUSPARSE_STATUS_ALLOC_FAILED: {
    category: 'out-of-memory',
    hint:
      'Destroy descriptors and buffers that are no longer needed, reuse one handle, and see who holds GPU memory ' +
      "with `npx gpu-errors health`. There was no GPU or host memory left for cuSPARSE's own use.",
  },
  CUSPARSE_STATUS_INVALID_VALUE: {
    category: 'invalid-usage',
    hint:
      'An argument was refused, typically a null pointer, a negative size, dimensions that do not agree, or a ' +
      'leading dimension that is too small. Check also that index types and the index base match the data. ' +
      `${readLog}`,
  },
  CUSPARSE_STATUS_ARCH_MISMATCH: {
    category: 'unsupported',
    hint:
      'The routine or data type needs a feature that this GPU lacks, as half and bfloat16 precision do on older ' +
      "ones. Use 32-bit floats, or a cuSPARSE version that supports the GPU's compute capability.",
  },
  CUSPARSE_STATUS_MAPPING_ERROR: {
    category: 'internal',
    hint:
      'cuSPARSE could not reach GPU memory through a texture, which mostly old versions did, and an earlier kernel ' +
      `fault can look the same. ${findEarlierFault}`,
  },
  CUSPARSE_STATUS_EXECUTION_FAILED: {
    category: 'kernel-fault',
    hint:
      'Check the row offsets and column indices against the sizes and index base, and that every array is in device ' +
      `memory. An earlier fault can also keep a cuSPARSE kernel from running. ${findEarlierFault}`,
  },
  CUSPARSE_STATUS_INTERNAL_ERROR: {
    category: 'internal',
    hint:
      "Check the index arrays, size the work buffer with the routine's own query, and keep it alive until the work " +
      `ends. Bad input or an earlier fault is likelier than a bug in cuSPARSE. ${findEarlierFault}`,
  },
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED: {
    category: 'unsupported',
    hint:
      'The routine does not accept the matrix type in the descriptor, and most take only general matrices. Store ' +
      'the whole matrix, and set CUSPARSE_MATRIX_TYPE_GENERAL with cusparseSetMatType.',
  },
  CUSPARSE_STATUS_ZERO_PIVOT: {
    category: 'invalid-usage',
    hint:
      'A diagonal entry of the matrix is missing or zero, so the factorization or triangular solve has no valid ' +
      'result. Read the row from the position that the zero pivot query returns, then reorder the matrix or add to ' +
      'its diagonal.',
  },
  CUSPARSE_STATUS_NOT_SUPPORTED: {
    category: 'unsupported',
    hint:
      'This mix of sparse format, data type, index type, transposition and algorithm is not implemented. Try CSR ' +
      `with 32-bit indices and the default algorithm. ${readLog}`,
  },
  CUSPARSE_STATUS_INSUFFICIENT_RESOURCES: {
    category: 'out-of-memory',
    hint:
      "The problem is too large for this algorithm's memory or index range, as happens when a product of sparse " +
      'matrices has many intermediate terms. Split the matrices, or for cusparseSpGEMM_compute try ' +
      'CUSPARSE_SPGEMM_ALG2 or CUSPARSE_SPGEMM_ALG3, which need less memory.',
  },
};
