import { backendErrors } from '../errors/backend-error';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import { createStatusError } from '../errors/status-error';
import { identifyLibraryFile } from '../status/library-files';
import { isErrorLike } from './error-chain';
import { sightingsIn } from './explain';

function convert(foreign: unknown): GpuError | undefined {
  if (isGpuError(foreign)) return foreign;
  if (typeof foreign !== 'string' && !isErrorLike(foreign)) return undefined;
  // As an error's message, a thrown string that is only a number is no status.
  const [first, second] = sightingsIn(typeof foreign === 'string' ? { message: foreign } : foreign);
  // An error could carry only one of two readings, and `fatal` may differ between them.
  if (!first || (first.doubtful && second?.doubtful)) return undefined;

  const { finding, call } = first;
  if (finding.type === 'status') {
    return withCause(createStatusError(finding.library, finding.code, { call }), foreign, finding.hint);
  }
  const backend = identifyLibraryFile(finding.file ?? '')?.from === 'opencl' ? 'OpenCL' : 'CUDA';
  return withCause(backendErrors(backend).libraryNotFound(finding.file ?? '(unnamed)', []), foreign, finding.hint);
}

/**
 * The `GpuError` that another tool's error stands for, with that error as its cause, or undefined.
 * @example try { await session.run(feeds); } catch (error) { throw fromError(error) ?? error; }
 */
export function fromError(foreign: unknown): GpuError | undefined {
  try {
    return convert(foreign);
  } catch {
    // It runs in a catch block, where a second error must not replace the error in hand.
    return undefined;
  }
}
