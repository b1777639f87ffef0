import { BackendError } from '../errors/backend-error';
import { type GpuError, isGpuError, withCause } from '../errors/gpu-error';
import { clip } from '../errors/kinds';
import { ProblemError } from '../errors/problem-error';
import { createStatusError } from '../errors/status-error';
import { identifyLibraryFile, type LibraryFile } from '../status/library-files';
import type { Diagnosis } from './diagnose';
import { diagnoseInput } from './explain';
import { isErrorLike, messageOf } from './input/error-chain';

/** A child process's whole output can be in a message. All of it stays in the cause. */
const MAX_MESSAGE = 2000;

const BACKENDS: Partial<Record<LibraryFile['from'], string>> = { opencl: 'OpenCL', vulkan: 'Vulkan', rocm: 'HIP' };

function libraryNotFound(file: string | null, message: string): GpuError {
  const from = identifyLibraryFile(file ?? '')?.from;
  const backend = from ? (BACKENDS[from] ?? 'CUDA') : /cuda|cudnn|cublas|tensorrt/i.test(message) ? 'CUDA' : 'GPU';
  const error = new BackendError(backend, 'library_not_found', { library: file ?? '(unnamed)', paths: [] });
  const what = file ? `Library ${file} was not found` : 'A library was not found';
  return Object.assign(error, { message: [`[${backend} Plugin] ${what}`, message].filter(Boolean).join(': ') });
}

function bareError({ finding, call }: Diagnosis, message: string): GpuError {
  if (finding.type === 'missing-library') return libraryNotFound(finding.file, message);
  if (finding.type === 'problem') return new ProblemError(finding.id, { ...finding, message });
  return createStatusError(finding.library, finding.code, { call, message, facts: finding.facts });
}

/** The error for a finding, with `message` in front of its own. */
export function errorFor(diagnosis: Diagnosis, message: string, cause: unknown): GpuError {
  return withCause(bareError(diagnosis, clip(message.trim(), MAX_MESSAGE)), cause, diagnosis.finding.hint);
}

/** The finding that another tool's error stands for. */
export function diagnoseError(error: object): Diagnosis | undefined {
  // Programs mostly go on after a warning, so it does not explain why one has failed.
  const [first, second] = diagnoseInput(error).filter(({ rank }) => rank !== 'warning');
  // An error could carry only one of two readings, and `fatal` may differ between them.
  return first?.doubtful && second?.doubtful ? undefined : first;
}

function convert(foreign: unknown): GpuError | undefined {
  if (isGpuError(foreign)) return foreign;
  if (typeof foreign !== 'string' && !isErrorLike(foreign)) return undefined;
  // As an error's message, a thrown string that is only a number is no status.
  const source = typeof foreign === 'string' ? { message: foreign } : (foreign as object);
  const diagnosis = diagnoseError(source);
  if (!diagnosis) return undefined;

  const error = errorFor(diagnosis, messageOf(source), foreign);
  Error.captureStackTrace(error, fromError);
  return error;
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
