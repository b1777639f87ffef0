// Calls, streams, values and bad input. The other supervise tests cover failures and processes.
const { writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { pathToFileURL } = require('node:url');
const { inspect } = require('node:util');
const fc = require('fast-check');
const { CudaException, supervise } = require('gpu-errors');
const { FrameReader, frame, valueIn } = require('../lib/supervise/frames');
const { scratch } = require('./support/files');
const { inChild } = require('./support/processes');
const { isAlive, MODULE, rejection, supervised } = require('./support/supervised');

const moduleOf = (name, source) => join(scratch({ [name]: source }), name);

async function itemsOf(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

describe('a module', () => {
  test.each([
    ['model.mjs', 'const two = await Promise.resolve(2); export const add = (a) => a + two;'],
    ["a b#%20'é.mjs", 'export default { two: 2, add(a) { return a + this.two; } };'],
    ['model.cjs', 'exports.two = 2; exports.add = function (a) { return a + this.two; };'],
    ['model.js', 'module.exports = new (class { #two = 2; add(a) { return a + this.#two; } })();'],
  ])('%s is run', async (name, source) => {
    expect(await supervised({}, moduleOf(name, source)).call('add', 1)).toBe(3);
  });

  test.each(['caller', 'toString', 'default'])('may have a function that is called %s', async (name) => {
    expect(await supervised({}, moduleOf('model.cjs', `exports.${name} = () => 1;`)).call(name)).toBe(1);
  });

  test('is named by a URL, its text, or a relative path, also without its extension', async () => {
    const file = moduleOf('a model.js', 'exports.one = () => 1;');
    const names = [pathToFileURL(file), pathToFileURL(file).href, relative('.', file), file.slice(0, -3)];
    expect(await Promise.all(names.map((name) => supervised({}, name).call('one')))).toEqual([1, 1, 1, 1]);
  });

  test('gets env over the variables of its parent', async () => {
    const model = supervised({ env: { ADDED: 1, HOME: undefined, NODE_OPTIONS: '--no-warnings' } });
    const values = await Promise.all(['ADDED', 'HOME', 'PATH', 'NODE_OPTIONS'].map((name) => model.call('env', name)));
    expect(values).toEqual(['1', undefined, process.env.PATH, '--no-warnings']);
  });

  test('runs its calls side by side in one process, which ends with close()', async () => {
    const model = supervised();
    const waiting = model.call('evaluate', '() => new Promise((resolve) => { globalThis.release = resolve; })');
    const pid = await model.call('evaluate', '() => (release(process.pid), process.pid)');
    expect([await waiting, isAlive(pid)]).toEqual([pid, true]);
    await model[Symbol.asyncDispose ?? Symbol.for('nodejs.asyncDispose')]();
    expect(isAlive(pid)).toBe(false);
  });
});

describe('values', () => {
  test('arrive as structuredClone gives them', () => {
    const differences = inChild(
      {},
      async ({ supervise }, file) => {
        const { isDeepStrictEqual } = require('node:util');
        const fc = require('fast-check');
        const kinds = ['BigInt', 'Date', 'Map', 'Set', 'TypedArray', 'SparseArray', 'BoxedValues', 'NullPrototype'];
        const rich = fc.anything(Object.fromEntries(kinds.map((kind) => [`with${kind}`, true])));
        const odd = [-0, Number.NaN, '\ud800', [undefined], { a: undefined }, /a/g, 'ab'.match(/b/), Array(2)];
        const values = [...odd, ...fc.sample(fc.oneof(rich, fc.jsonValue()), { seed: 14, numRuns: 600 })];
        const model = supervise(file);
        const back = await Promise.all(values.map((value) => model.call('echo', value)));
        const text = (value) => require('node:util').inspect(value, { depth: null });
        const same = (a, b) => isDeepStrictEqual(a, b) || text(a) === text(b);
        return values.filter((value, index) => !same(back[index], structuredClone(value))).map(text);
      },
      MODULE,
    );
    expect(differences).toEqual([]);
  });

  test('keep their cycles and shared parts', async () => {
    const part = {};
    const model = supervised();
    const [first, second] = await model.call('echo', [part, part]);
    const cycle = await model.call('echo', Object.assign(part, { self: part }));
    expect([first === second, cycle.self === cycle]).toEqual([true, true]);
  });

  test('that are typed arrays have a buffer of their own, whatever their size', async () => {
    const model = supervised();
    for (const length of [1, 3, 5_000_000]) {
      const floats = new Float32Array(length + 1).fill(0.5).subarray(1);
      const [back, bytes] = await model.call('echo', [floats, Buffer.from('abc')]);
      expect([back.length, back.buffer.byteLength, back.at(-1)]).toEqual([length, 4 * length, 0.5]);
      expect([Buffer.isBuffer(bytes), String(bytes)]).toEqual([true, 'abc']);
    }
  });

  test('are cloned when the call is made', async () => {
    const model = supervised();
    const [list, step] = [[1], {}];
    const [answer, stream] = [model.call('echo', list), model.stream('count', 1, step)];
    list.push(2);
    step.error = 'too late';
    expect([await answer, await itemsOf(stream)]).toEqual([[1], [1]]);
  });

  test('are read wherever the channel cuts them', () => {
    const property = fc.property(
      fc.array(fc.oneof(fc.string(), fc.bigInt(), fc.constant(undefined))),
      fc.nat(40),
      (values, size) => {
        const bytes = Buffer.concat(values.map((value, id) => frame('item', 2 ** 40 + id, value)));
        const read = [];
        const reader = new FrameReader((one) => read.push([one.id - 2 ** 40, valueIn(one)]));
        for (let at = 0; at < bytes.length; at += size + 1) reader.write(bytes.subarray(at, at + size + 1));
        expect(read).toEqual([...values.entries()]);
      },
    );
    fc.assert(property, { seed: 14, numRuns: 200 });
  });
});

describe('a thrown error', () => {
  const thrownBy = (expression) =>
    rejection(supervised().call('evaluate', `function culprit() { throw ${expression}; }`));

  test('keeps its class, fields, cause and stack', async () => {
    const error = await thrownBy(
      "new (require('gpu-errors').CudaException)(2, { cause: new RangeError('inner'), facts: { requestedBytes: 8 } })",
    );
    expect(error).toBeInstanceOf(CudaException);
    expect(error).toMatchObject({ code: 2, facts: { requestedBytes: 8 }, cause: expect.any(RangeError) });
    expect(error.stack).toContain('at culprit');
  });

  test.each([
    ["new URIError('a')", URIError, 'URIError'],
    ["new AggregateError([new Error('b')], 'a')", AggregateError, 'AggregateError'],
    ["new (class extends TypeError { name = 'Mine'; })('a')", TypeError, 'Mine'],
    ["new DOMException('a', 'AbortError')", Error, 'AbortError'],
  ])('%s keeps its built-in class and its name', async (expression, errorClass, name) => {
    const error = await thrownBy(expression);
    expect([error.constructor, error.name, error.message]).toEqual([errorClass, name, 'a']);
  });

  test('keeps the fields that JSON would change', async () => {
    const error = await thrownBy("Object.assign(new Error('a'), { size: 1n, bytes: Uint8Array.of(7), method() {} })");
    expect(inspect({ ...error }, { breakLength: 200 })).toBe('{ size: 1n, bytes: Uint8Array(1) [ 7 ] }');
  });

  test('may be any value', async () => {
    expect([await thrownBy('undefined'), await thrownBy("'text'"), await thrownBy('{ a: 1 }')]).toEqual([
      undefined,
      'text',
      { a: 1 },
    ]);
    expect((await thrownBy('Symbol()')).message).toBe('What was thrown cannot be cloned');
  });
});

describe('a stream', () => {
  test('gives its items, and then its error', async () => {
    const model = supervised();
    expect(await itemsOf(model.stream('count', 3))).toEqual([1, 2, 3]);
    const stream = model.stream('count', 1, { typeError: 'late' });
    expect(await stream.next()).toEqual({ done: false, value: 1 });
    await expect(stream.next()).rejects.toThrow(new TypeError('late'));
  });

  test('waits for its reader, who may take longer than the timeout, and ends when the reader leaves', async () => {
    const model = supervised({ timeoutMs: 3000 });
    for await (const item of model.stream('count', 1000)) {
      if (item === 1) await sleep(3100);
      expect(await model.call('progress')).toEqual({ produced: item, ended: false });
      if (item === 2) break;
    }
    expect(await model.call('progress')).toEqual({ produced: 2, ended: true });
  });

  test('whose process has died rejects when it is read, and not when it is left', async () => {
    const model = supervised();
    const [read, left] = [model.stream('count', 9), model.stream('count', 9)];
    await Promise.all([read.next(), left.next()]);
    const crash = await rejection(model.call('perform', { kill: 'SIGKILL' }));
    expect([await rejection(read.next()), await left.return()]).toEqual([crash, { done: true }]);
  });
});

describe('bad input', () => {
  test.each([
    [[undefined], /path or the file URL of a module, but got undefined/],
    [[{ embed() {} }], /path or the file URL/],
    [[new URL('https://example.com/a.js')], /path or the file URL/],
    [['a.js', { timeout: 5 }], /Did you mean timeoutMs\?/],
    [['a.js', { timeoutMs: '5' }], /number of milliseconds/],
    [['a.js', { maxRestarts: -1 }], /maxRestarts must be a whole number/],
    [['a.js', { fallbacks: { A: '1' } }], /fallbacks must be an array/],
    [['a.js', { fallbacks: ['cpu'] }], /fallbacks\[0\] must be an object of environment variables/],
    [['a.js', { fallbacks: [{ env: { A: '1' } }] }], /env in fallbacks\[0\] must be a string/],
    [['a.js', { env: { A: '\0' } }], /'A' in env has a NUL character/],
    [['a.js', { onRestart: true }], /onRestart must be a function/],
  ])('%j is refused at once', (args, message) => {
    expect(() => supervise(...args)).toThrow(message);
  });

  test('in a call fails that call, and keeps the process', async () => {
    const model = supervised();
    const pid = await model.call('perform');
    for (const [attempt, message] of [
      [() => model.call('eco'), /Unknown exported function "eco". Did you mean echo\?/],
      [() => model.call('toString'), /Unknown exported function "toString"/],
      [() => model.call(), /call needs the name of an exported function/],
      [() => model.call('echo', () => {}), /The arguments of echo cannot be cloned/],
      [() => model.call('evaluate', '() => ({ f() {} })'), /The result cannot be cloned/],
      [() => model.call('count', 1), /Read it with stream\(\)/],
      [() => model.stream('echo', 'text').next(), /stream\(\) needs a generator/],
      [() => model.stream('count', Symbol()).next(), /The arguments of count cannot be cloned/],
      [() => model.stream('unclonable').next(), /An item of the stream cannot be cloned/],
    ]) {
      await expect(attempt()).rejects.toThrow(message);
    }
    expect([await model.call('perform'), await model.call('progress')]).toEqual([pid, { produced: 0, ended: true }]);
  });

  test.each([
    ["throw new Error('boom')", /^Loading .*model\.js failed: boom$/],
    ['throw 7', /^Loading .*model\.js failed: it threw 7$/],
    ["require('no-such-package')", /^Loading .* failed: Cannot find module 'no-such-package'/],
    ['process.exit(3)', /model\.js exited with status 3 while loading it/],
    ['process.exit(0)', /model\.js exited with status 0 while loading it/],
  ])('a module that runs %s as it loads says so, and is not started again and again', async (statement, message) => {
    const file = moduleOf('model.js', `require('node:fs').appendFileSync(__filename + '.starts', '.'); ${statement}`);
    const model = supervised({}, file);
    for (let call = 0; call < 10; call++) await expect(model.call('any')).rejects.toThrow(message);
    expect([require('node:fs').readFileSync(`${file}.starts`, 'utf8'), model.restarts]).toEqual(['.', []]);
  });

  test('a syntax error stays one, and uses up no fallback', async () => {
    const model = supervised({ maxRestarts: 0, fallbacks: [{}] }, moduleOf('model.mjs', 'export const = 1;'));
    await expect(model.call('any')).rejects.toThrow(SyntaxError);
    expect(model.restarts).toEqual([]);
  });

  test('a missing module is named, and is looked for again after a pause', async () => {
    const file = join(scratch(), 'late.js');
    const model = supervised({ fallbacks: [{}] }, file);
    expect(await rejection(model.call('one'))).toMatchObject({
      code: 'ERR_MODULE_NOT_FOUND',
      message: expect.stringContaining(`Cannot find the module ${file}`),
    });
    writeFileSync(file, 'exports.one = () => 1;');
    await sleep(5100);
    expect([await model.call('one'), model.restarts]).toEqual([1, []]);
  });

  test('a runtime that does not exist is named', () => {
    const error = inChild(
      { GPU_ERRORS_NODE: '/no/such/node' },
      (gpu, file) => gpu.supervise(file).call('echo'),
      MODULE,
    );
    expect(error).toMatchObject({
      kind: 'initialization_failed',
      hint: expect.stringMatching(/^Check that GPU_ERRORS_NODE/),
    });
  });

  test('a module that supervises itself is stopped', async () => {
    const source = `const inner = require(${JSON.stringify(require.resolve('gpu-errors'))}).supervise(__filename);
      exports.go = () => inner.call('go');`;
    await expect(supervised({}, moduleOf('model.js', source)).call('go')).rejects.toThrow(/nested 3 deep/);
  });

  test('close() rejects the calls in flight and all later ones, at any moment', async () => {
    const closed = { code: 'ERR_GPU_SUPERVISOR_CLOSED', message: expect.stringMatching(/has been closed$/) };
    const beforehand = {
      unused: () => {},
      serving: (model) => model.call('echo'),
      'backing off': (model) => rejection(model.call('perform', { exit: 1 })),
    };
    for (const prepare of Object.values(beforehand)) {
      for (const wait of [undefined, 10]) {
        const model = supervised();
        await prepare(model);
        const inFlight = rejection(model.call('perform', { hang: true }));
        if (wait) await sleep(wait);
        await Promise.all([model.close(), model.close()]);
        const later = [rejection(model.call('echo')), rejection(model.stream('count', 1).next())];
        expect(await Promise.all([inFlight, ...later])).toMatchObject([closed, closed, closed]);
      }
    }
  });
});
