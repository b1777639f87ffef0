import type { AdviceTable } from '../types';
import { checkInstallation, findEarlierFault } from './sentences';

const noCuda =
  'cuSOLVER could not start CUDA: there is no visible GPU, the driver is missing or too old for this cuSOLVER, or ' +
  `the GPU's memory is full. ${checkInstallation}`;

export const cusolver: AdviceTable<'cusolver'> = {
  CUSOLVER_STATUS_NOT_INITIALIZED: {
    category: 'installation',
    description: 'the library is not initialized',
    hint:
      'Usually the handle could not be created, because there is no usable GPU or driver or no free GPU memory; ' +
      `otherwise it was used before its creation. ${checkInstallation}`,
    calls: {
      cusolverDnCreate: noCuda,
      cusolverSpCreate: noCuda,
    },
  },
  CUSOLVER_STATUS_ALLOC_FAILED: {
    category: 'out-of-memory',
    description: 'out of memory for the solver',
    hint:
      'cuSOLVER could not get GPU or host memory, and sparse factors can be far larger than their matrix. Check ' +
      'free memory with `npx gpu-errors health`, use a smaller batch, or reorder a sparse matrix to reduce fill-in.',
  },
  CUSOLVER_STATUS_INVALID_VALUE: {
    category: 'invalid-usage',
    description: 'an argument is not valid',
    hint:
      'Typically a size is negative or too large for 32 bits, or a leading dimension is below the row count of the ' +
      'column-major matrix. Some routines also answer NaN input this way. Check the data, and read the info ' +
      'output, where -i points at parameter i.',
  },
  CUSOLVER_STATUS_ARCH_MISMATCH: {
    category: 'unsupported',
    description: 'the GPU lacks a required feature',
    hint:
      "The routine or precision needs a newer GPU, or this cuSOLVER has dropped the GPU's architecture. Install a " +
      "version that supports the GPU's compute capability, or solve on the CPU.",
  },
  CUSOLVER_STATUS_MAPPING_ERROR: {
    category: 'internal',
    description: 'device memory could not be accessed',
    hint:
      'cuSOLVER could not reach a buffer on the GPU, through a wrong pointer or because an earlier kernel faulted. ' +
      `Check which arguments must be device memory. ${findEarlierFault}`,
  },
  CUSOLVER_STATUS_EXECUTION_FAILED: {
    category: 'kernel-fault',
    description: 'the solver could not run on the GPU',
    hint:
      'Common causes are NaN or infinite input, a workspace that is too small, a host pointer for the matrix or ' +
      "info, and an earlier kernel fault. Check the data, and size the workspace with the routine's own query. " +
      `${findEarlierFault}`,
  },
  CUSOLVER_STATUS_INTERNAL_ERROR: {
    category: 'internal',
    description: 'the library failed internally',
    hint:
      'A CUDA operation inside cuSOLVER failed, commonly with GPU memory nearly full, after an earlier kernel ' +
      `fault, or with cuBLAS from another CUDA release. Check nvidia-smi and the library path. ${findEarlierFault}`,
    calls: {
      cusolverDnCreate:
        'While creating a handle, this usually means that GPU memory is full, that an earlier kernel faulted, or ' +
        `that cuSOLVER and cuBLAS come from different releases. ${checkInstallation}`,
    },
  },
  CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED: {
    category: 'unsupported',
    description: 'the matrix type is not supported',
    hint:
      'The sparse solvers take only general matrices, even where the data is symmetric. Set ' +
      'CUSPARSE_MATRIX_TYPE_GENERAL on the descriptor with cusparseSetMatType.',
  },
  CUSOLVER_STATUS_NOT_SUPPORTED: {
    category: 'unsupported',
    description: 'the operation is not supported',
    hint:
      'This mix of shape, data types and options is not implemented; gesvd, for one, needs at least as many rows ' +
      'as columns. Transpose the problem or use another routine, and set CUSOLVERDN_LOG_LEVEL=1 to see a dense ' +
      "solver's errors.",
  },
  CUSOLVER_STATUS_ZERO_PIVOT: {
    category: 'invalid-usage',
    description: 'a pivot is zero',
    hint:
      'The factorization met a zero on the diagonal, so the matrix is singular or the pivot order being reused no ' +
      'longer suits its values. Factor it afresh with pivoting, or add a small value to the diagonal.',
  },
  CUSOLVER_STATUS_INVALID_LICENSE: {
    category: 'installation',
    description: 'the license check failed',
    hint:
      'Current cuSOLVER releases are not expected to need a license. Check which cuSOLVER the process loads, ' +
      'and replace an old one with a current release.',
  },
  CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED: {
    category: 'invalid-usage',
    description: 'the refinement parameters have not been created',
    hint:
      'The iterative refinement solver was given a parameter object that does not exist yet or any more. Call ' +
      'cusolverDnIRSParamsCreate first, and check its status.',
  },
  CUSOLVER_STATUS_IRS_PARAMS_INVALID: {
    category: 'invalid-usage',
    description: 'the refinement parameters are not valid',
    hint:
      'A setting of the iterative refinement solver is missing or out of range. Set both precisions with ' +
      'cusolverDnIRSParamsSetSolverPrecisions and the method with cusolverDnIRSParamsSetRefinementSolver before ' +
      'solving.',
  },
  CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC: {
    category: 'invalid-usage',
    description: 'the refinement precisions are not valid',
    hint:
      'The main precision must be that of the data, and the lowest must be no higher and equally real or complex. ' +
      'Set both with cusolverDnIRSParamsSetSolverPrecisions.',
  },
  CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE: {
    category: 'invalid-usage',
    description: 'the refinement method is not valid',
    hint:
      'No refinement method was chosen, or its value is unknown. Pass one such as CUSOLVER_IRS_REFINE_CLASSICAL to ' +
      'cusolverDnIRSParamsSetRefinementSolver.',
  },
  CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER: {
    category: 'invalid-usage',
    description: 'the iteration limit is not valid',
    hint:
      'The limits on refinement steps are out of range or disagree. Give cusolverDnIRSParamsSetMaxIters a positive ' +
      'count, and keep the inner limit no higher than that.',
  },
  CUSOLVER_STATUS_IRS_INTERNAL_ERROR: {
    category: 'internal',
    description: 'iterative refinement failed internally',
    hint:
      'The mixed-precision solver broke down, possibly on a failed allocation or CUDA call. Check the workspace ' +
      'size and free GPU memory, and try a plain factorization in full precision.',
  },
  CUSOLVER_STATUS_IRS_NOT_SUPPORTED: {
    category: 'unsupported',
    description: 'the refinement setup is not supported',
    hint:
      'The solver has no implementation for this mix of precisions, method and problem shape on this GPU. Raise ' +
      'the lowest precision, and try CUSOLVER_IRS_REFINE_CLASSICAL.',
  },
  CUSOLVER_STATUS_IRS_OUT_OF_RANGE: {
    category: 'invalid-usage',
    description: 'a value is out of range for iterative refinement',
    hint:
      "A setting or the matrix's values may lie outside what the solver's lowest precision can hold. Check the " +
      'sizes and limits, then scale the matrix or raise the precision with ' +
      'cusolverDnIRSParamsSetSolverLowestPrecision.',
  },
  CUSOLVER_STATUS_IRS_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES: {
    category: 'unsupported',
    description: 'this refinement method takes only one right-hand side',
    hint:
      'Refinement by GMRES solves for a single vector at a time. Solve the columns one by one, or switch to ' +
      'CUSOLVER_IRS_REFINE_CLASSICAL.',
  },
  CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED: {
    category: 'invalid-usage',
    description: 'the refinement info object has not been created',
    hint:
      'The solver or a query was given an info object that does not exist yet or any more. Call ' +
      'cusolverDnIRSInfosCreate first, and check its status.',
  },
  CUSOLVER_STATUS_IRS_INFOS_NOT_DESTROYED: {
    category: 'invalid-usage',
    description: 'a refinement info object is still alive',
    hint:
      'The parameters were destroyed while an info object that was used with them still exists. Call ' +
      'cusolverDnIRSInfosDestroy before cusolverDnIRSParamsDestroy.',
  },
  CUSOLVER_STATUS_IRS_MATRIX_SINGULAR: {
    category: 'invalid-usage',
    description: 'the matrix is singular',
    hint:
      'The factorization found no unique solution, at least in the precision used. Look for zero or dependent ' +
      'rows, then raise the lowest precision, regularize the matrix or use an SVD.',
  },
  CUSOLVER_STATUS_INVALID_WORKSPACE: {
    category: 'invalid-usage',
    description: 'the workspace is not valid',
    hint:
      "The workspace is missing or smaller than the routine needs. Call the routine's bufferSize query with the " +
      'same arguments, and check whether its answer counts bytes or elements.',
  },
};
