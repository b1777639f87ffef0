// Binds a library through koffi, and notes the status of each named call.
const koffi = require('koffi');

/** `signatures` is C declarations, one per line. A `_v2` is left out of the bound name. */
function bind(path, signatures) {
  const library = koffi.load(path);
  const functions = signatures
    .trim()
    .split('\n')
    .map((line) => library.func(line.trim()));
  return Object.fromEntries(functions.map((fn) => [fn.info.name.replace(/_v\d$/, ''), fn]));
}

/**
 * `note(name, expected, got)` adds to `rows`. `expected` is for a machine whose device works. `create` notes the errcode
 * of an OpenCL function that returns a handle, and gives that handle.
 */
function notebook() {
  const rows = [];
  const note = (name, expected, got) => rows.push({ name, expected, got });
  const create = (name, expected, fn, ...args) => {
    const errcode = [1];
    const handle = fn(...args, errcode);
    note(name, expected, errcode[0]);
    return handle;
  };
  return { rows, note, create };
}

module.exports = { bind, notebook };
