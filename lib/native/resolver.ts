// Chooses the library behind an id: the override's file, else the file in its variable, else what a search finds.
import { isAbsolute, join } from 'node:path';
import { catalogue, type LibraryId } from '../status/catalogue';
import { loadAddon } from './addon';
import type { Addon, LibraryHandle } from './bindings';
import { type Attempt, explainFailure } from './load-failure';
import { openFile } from './open-file';
import { fallbackFolders } from './search-path';
import { fileSetting, libraryVariables } from './settings';
import { VendorLibrary } from './vendor-library';

/** Puts another library in the place of a vendor's. */
export interface Override {
  /** The file to use for a library, if it is overridden now. */
  pathOf(id: LibraryId): string | undefined;
  /** Whether the program itself has overridden a library now, which unlike a variable costs nothing to ask. */
  isActive(id: LibraryId): boolean;
  /** Whether a path in a variable was put there by the override, and not by the user. */
  owns(path: string): boolean;
  /** The override's library, if that has just returned this status, whoever called it. */
  sourceOf(addon: Addon, id: LibraryId, code: number): LibraryHandle | undefined;
  /** Called before this package calls into a library. */
  beforeUse(library: VendorLibrary): void;
}

let override: Override | undefined;

export function setOverride(replacement: Override): void {
  override = replacement;
}

/** The one file to use for a library, or undefined where it is to be searched for. */
export function chosenPath(id: LibraryId): string | undefined {
  return override?.pathOf(id) ?? fileSetting(libraryVariables[id]);
}

/** The variable in which the user chose a library's file, if there is one. */
export function choosingVariable(id: LibraryId): string | undefined {
  const named = override?.pathOf(id) ? undefined : fileSetting(libraryVariables[id]);
  return named && !override?.owns(named) ? libraryVariables[id] : undefined;
}

const lookups = new Map<LibraryId, { chosen: string | undefined; library?: VendorLibrary; loadCount?: number }>();

const fileNames = (id: LibraryId) => catalogue[id].files[process.platform] ?? [];

function findLoaded(addon: Addon, id: LibraryId): VendorLibrary | undefined {
  const chosen = chosenPath(id);
  const last = lookups.get(id);
  if (last?.library && last.chosen === chosen) return last.library;

  // A miss walks the loader's whole search path, so it is repeated only after something was loaded.
  const loadCount = addon.library.loadCount();
  if (last && last.chosen === chosen && loadCount >= 0 && last.loadCount === loadCount) return undefined;
  const handle = (chosen ? [chosen] : fileNames(id)).map((name) => addon.library.findLoaded(name)).find(Boolean);
  const library = handle && VendorLibrary.of(addon, id, handle);
  lookups.set(id, { chosen, library, loadCount });
  return library;
}

/**
 * The library behind an id if it is already in the process, whoever loaded it. It never loads one, and never throws.
 * `returned` is a status that a call has just returned, by which the override can recognise its own.
 */
export function loadedLibrary(id: LibraryId, returned?: number): VendorLibrary | undefined {
  const loaded = loadAddon();
  if ('failure' in loaded) return undefined;
  try {
    const handle = returned === undefined ? undefined : override?.sourceOf(loaded.addon, id, returned);
    if (handle) return VendorLibrary.of(loaded.addon, id, handle);
    // Reading the variables would be a tenth of an error's cost. The next call into the library reads them again.
    const last = lookups.get(id)?.library;
    return last && !last.mock && !override?.isActive(id) ? last : findLoaded(loaded.addon, id);
  } catch {
    // A relative path cannot be resolved in a working folder that is gone. The failure in hand matters more.
    return undefined;
  }
}

function* candidates(id: LibraryId): Generator<string> {
  yield* fileNames(id);
  const relative = fileNames(id).filter((name) => !isAbsolute(name));
  for (const folder of fallbackFolders()) yield* relative.map((name) => join(folder, name));
}

function load(addon: Addon, id: LibraryId): VendorLibrary | Attempt[] {
  const chosen = chosenPath(id);
  const attempts: Attempt[] = [];
  for (const path of chosen ? [chosen] : candidates(id)) {
    const handle = openFile(addon, path);
    if (typeof handle === 'string') {
      attempts.push(explainFailure(path, handle));
      continue;
    }
    // It is recorded, because it may not carry its usual file name.
    const library = VendorLibrary.of(addon, id, handle);
    lookups.set(id, { chosen, library });
    return library;
  }
  return attempts;
}

/** Opens a library: the chosen file alone, else what is already loaded, the system's loader, the fallback folders. */
export function openLibrary(addon: Addon, id: LibraryId): VendorLibrary | Attempt[] {
  const library = findLoaded(addon, id) ?? load(addon, id);
  if (!Array.isArray(library)) override?.beforeUse(library);
  return library;
}
