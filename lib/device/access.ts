// From "use this library" to the library itself, or to an error that names what is in the way.
import { backendErrors } from '../errors/backend-error';
import { errorFactory } from '../errors/factory';
import { type GpuError, withCause } from '../errors/gpu-error';
import { processError } from '../errors/process-error';
import { installFactory, loadAddon } from '../native/addon';
import type { Addon } from '../native/bindings';
import type { Attempt } from '../native/load-failure';
import { choosingVariable, openLibrary } from '../native/resolver';
import { libraryVariables } from '../native/settings';
import type { VendorLibrary } from '../native/vendor-library';
import { catalogue, type LibraryId } from '../status/catalogue';

const INSTALL: Partial<Record<LibraryId, string>> = {
  cuda: "It comes with NVIDIA's GPU driver, not with the CUDA toolkit. Install the driver, or start the container with --gpus all.",
  opencl:
    "Install an OpenCL loader and your device's driver. On Debian, ocl-icd-libopencl1 and pocl-opencl-icd run it on the CPU.",
  vulkan:
    "Install the Vulkan loader and your GPU's Vulkan driver. On Debian they are libvulkan1 and mesa-vulkan-drivers, and on Windows both come with the GPU's driver.",
};

export function errorsOf(id: LibraryId) {
  return backendErrors(id === 'cuda' ? 'CUDA' : catalogue[id].title);
}

/** The error for an addon that could not be found or loaded. */
export function addonError(cause: unknown): GpuError {
  return processError(
    (reason) => backendErrors('gpu-errors').initializationFailed(`the native addon could not be loaded: ${reason}`),
    cause,
    'Install Python, make and a C++17 compiler, and run `npm rebuild gpu-errors`: no prebuilt addon fits this ' +
      'machine, and none was compiled. The error classes, the checks and explain() work without it.',
  );
}

export function requireAddon(): Addon {
  const loaded = loadAddon(true);
  if ('failure' in loaded) throw addonError(loaded.failure);
  installFactory(loaded.addon, errorFactory);
  return loaded.addon;
}

function loadFailure(id: LibraryId, attempts: Attempt[]): GpuError {
  const variable = libraryVariables[id];
  const broken = attempts.find((attempt) => attempt.broken);
  if (broken) {
    const error = errorsOf(id).initializationFailed(`${broken.path} cannot be loaded: ${broken.reason}`);
    return withCause(
      error,
      undefined,
      `Fix that, by reinstalling the library if need be, or name a working copy in ${variable}.`,
    );
  }
  const name = catalogue[id].files[process.platform]?.[0];
  const places = attempts.map(({ path, reason }) => `${path} (${reason})`);
  let hint = `${INSTALL[id] ?? 'It is part of the CUDA toolkit. Install that, or set CUDA_PATH to it.'} ${variable} can name the file.`;
  if (!name) hint = `${catalogue[id].title} does not exist for ${process.platform}. Use another backend here.`;
  const error = errorsOf(id).libraryNotFound(name ?? id, places);
  if (!choosingVariable(id)) return withCause(error, undefined, hint);
  return Object.assign(error, {
    variable,
    hint: `${variable} is set, so nothing else was tried. Correct it or unset it.`,
  });
}

export function requireLibrary(id: LibraryId): VendorLibrary {
  const library = openLibrary(requireAddon(), id);
  if (Array.isArray(library)) throw loadFailure(id, library);
  return library;
}

/** Runs calls into the addon, which reports a missing symbol as a plain error. */
export function calling<T>(id: LibraryId, calls: () => T): T {
  try {
    return calls();
  } catch (error) {
    const { missingSymbol, message } = error as Error & { missingSymbol?: string };
    if (!missingSymbol) throw error;
    const hint =
      'That file is another library, or too old a version of this one. Update it, or run `npx gpu-errors doctor`.';
    throw withCause(errorsOf(id).initializationFailed(message), undefined, hint);
  }
}

/** Calls into the addon with a library, which is loaded if need be. */
export function withLibrary<T>(id: LibraryId, calls: (library: VendorLibrary) => T): T {
  const library = requireLibrary(id);
  return calling(id, () => calls(library));
}
