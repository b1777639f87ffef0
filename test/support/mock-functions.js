const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { root } = require('./processes');

const generated = (file) => readFileSync(join(root, 'native/mock/generated', file), 'utf8');

/** The rows of the mock's generated table of exports. One that is not simulated mostly has no `types`. */
function mockFunctions() {
  const libraries = new Map(
    [...generated('functions.inc').matchAll(/\((\w+), (\w+),/g)].map(([, id, name]) => [name, id]),
  );
  return [...generated('exports.inc').matchAll(/^([A-Z_]+)\((\w+), (?:\((.*?)\), )?(.*)\)$/gm)].map(
    ([, form, symbol, list, rest]) => {
      const name = list === undefined ? rest : (/Id::(\w+)/.exec(rest)?.[1] ?? symbol);
      const types = list?.split(', ').flatMap((text) => /^(?:\[\[\w+\]\] )?(.+) a\d+$/.exec(text)?.[1] ?? []);
      const result = { SIMULATED: 'int', WITH_ERRCODE: 'void*', INFALLIBLE: rest.split(', ')[0] }[form];
      const simulated = !form.startsWith('UNSIMULATED') && !rest.includes('Unsimulated()');
      return { form, symbol, name, library: libraries.get(name), simulated, result, types };
    },
  );
}

/** The structs that the mock declares, each with its definition and its own fields' names. */
function mockStructs() {
  return [...generated('declarations.inc').matchAll(/^struct (\w+) \{(.*)\};$/gm)].map(([text, name, body]) => {
    const flat = body.replace(/\{[^{}]*\}/g, '').replace(/\{[^{}]*\}/g, '');
    return { text, name, fields: [...flat.matchAll(/(\w+)(?:\[\d+\])?[;,]/g)].map(([, field]) => field) };
  });
}

module.exports = { mockFunctions, mockStructs };
