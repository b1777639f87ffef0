import { toStatus } from '../arguments/status';
import { loadAddon } from '../native/addon';
import { openLibrary } from '../native/resolver';
import { catalogue, type LibraryId } from '../status/catalogue';
import { interpret, vendorTextOf } from '../status/describe';

/** A status's name and text from the library, which is loaded for it, or from the table where that fails. */
export function stringsOf(id: LibraryId, status: number): { name: string; description: string } {
  const code = toStatus(id, status);
  const loaded = catalogue[id].strings && loadAddon();
  const library = loaded && 'addon' in loaded ? openLibrary(loaded.addon, id) : [];
  const strings = Array.isArray(library) ? {} : library.strings(code);
  const text = strings.text ?? (code === 0 ? (vendorTextOf(id, 0) ?? 'success') : undefined);
  return interpret(id, code, undefined, { name: strings.name, text });
}
