// A supervised process beside its parent: its output, its files and its end.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { scratch } = require('./support/files');
const { needs } = require('./support/machine');
const { environment, inChild, root, run, until } = require('./support/processes');
const { MODULE, supervised } = require('./support/supervised');

const linux = needs('linux');
const script = (body) => `const { supervise } = require('gpu-errors');
  const model = supervise(${JSON.stringify(MODULE)});
  (async () => { ${body} })();`;
const parent = (body, env) => run(process.execPath, ['-e', script(body)], { env });

/** A container's first process may never collect a zombie. */
function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

describe("the child's output", () => {
  test("reaches the parent's, before the call that wrote it ends", () => {
    const body = `await model.call('perform', { console: 'é1' }, { stderr: 'e' });
      console.log(2);
      await model.call('perform', { stdout: 3 });
      process.exit();`;
    expect(parent(body)).toMatchObject({ status: 0, stdout: 'é1\n2\n3\n', stderr: 'e\n' });
  });

  test('includes what its exit handlers write after close()', () => {
    const body = `await model.call('evaluate', "() => void process.on('exit', () => console.log('bye'))");
      await model.close();`;
    expect(parent(body).stdout).toBe('bye\n');
  });

  linux('in a flood arrives whole at a slow reader, in bounded memory', () => {
    const body = `await model.call('perform', { flood: 300 }, { stderr: 'CUDA error: out of memory' });
      const plain = await model.call('perform', { error: 'plain' }).catch((error) => error.constructor.name);
      const peak = () => process.resourceUsage().maxRSS / 1024;
      console.log(JSON.stringify([plain, peak(), await model.call('evaluate', String(peak))]));`;
    const line = '{ "$0" -e "$1" 2>&1 >&3 | { sleep 2; wc -c; }; } 3>&1';
    const [figures, bytes] = run('bash', ['-c', line, process.execPath, script(body)]).stdout.split('\n');
    const [plain, ...megabytes] = JSON.parse(figures);
    expect([Number(bytes), plain]).toEqual([300 * 2 ** 20 + 26, 'Error']);
    expect(Math.max(...megabytes)).toBeLessThan(220);
  });

  linux('that nobody reads any more harms neither process', () => {
    const body = "for (let call = 0; call < 3; call++) await model.call('perform', { flood: 2 }); console.log('ok');";
    const line = '{ "$0" -e "$1" 2>&1 >&3 | true; } 3>&1';
    expect(run('bash', ['-c', line, process.execPath, script(body)]).stdout).toBe('ok\n');
  });
});

describe("the driver's log", () => {
  const FAULT = 'Returning 700 (CUDA_ERROR_ILLEGAL_ADDRESS) from cuCtxSynchronize';

  test("is added to the user's own file, whose other lines are no evidence", async () => {
    const file = join(scratch({ 'cuda.log': `${FAULT}\n` }), 'cuda.log');
    const model = supervised({ env: { CUDA_LOG_FILE: file } });
    await model.call('perform', { driver: 'first' });
    expect(readFileSync(file, 'utf8')).toMatch(/^Returning 700.*\n\S+ first\n$/);
    await expect(model.call('perform', { driver: 'last' }, { exit: 1 })).rejects.toMatchObject({
      problem: 'process/crashed',
    });
    expect(readFileSync(file, 'utf8')).toMatch(/first\n\S+ last\n$/);
  });

  test('stays on a stream that the user has chosen', async () => {
    expect(await supervised({ env: { CUDA_LOG_FILE: 'stderr' } }).call('env', 'CUDA_LOG_FILE')).toBe('stderr');
  });

  test('does not grow without limit', async () => {
    const model = supervised();
    await model.call('perform', { driver: '.'.repeat(5e6) });
    expect(await model.call('evaluate', "() => require('node:fs').statSync(process.env.CUDA_LOG_FILE).size")).toBe(0);
    await expect(model.call('perform', { driver: FAULT }, { exit: 1 })).rejects.toMatchObject({ code: 700 });
  });

  linux('is done without where no temporary file can be made', () => {
    const body = "console.log(await model.call('env', 'CUDA_LOG_FILE'));";
    expect(parent(body, { TMPDIR: '/no/such/folder' }).stdout).toBe('undefined\n');
  });
});

describe('no child or file outlives', () => {
  const hang = "model.call('perform', { hang: true }).catch(() => {}); await new Promise((go) => setTimeout(go, 100));";

  linux.each([
    ['runs out of work', ''],
    ['leaves a stream unread', "await model.stream('count', 9).next();"],
    ['exits while the child hangs', `${hang} process.exit();`],
    ['is killed while the child is idle', "process.kill(process.pid, 'SIGKILL');"],
    ['is killed while the child hangs', `${hang} process.kill(process.pid, 'SIGKILL');`],
  ])('a parent that %s', async (_, ending) => {
    const TMPDIR = scratch();
    const grandchild = "() => [process.pid, require('node:child_process').spawn('sleep', ['600']).pid]";
    const body = `console.log(JSON.stringify(await model.call('evaluate', ${JSON.stringify(grandchild)}))); ${ending}`;
    const pids = JSON.parse(parent(body, { TMPDIR }).stdout);
    await until(() => !pids.some(isRunning));
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  linux('a worker thread that is terminated', () => {
    const TMPDIR = scratch();
    const alive = inChild(
      { TMPDIR },
      async (_, source) => {
        const worker = new (require('node:worker_threads').Worker)(source, { eval: true });
        const [pid] = await require('node:events').once(worker, 'message');
        await worker.terminate();
        return require('node:fs').existsSync(`/proc/${pid}`);
      },
      script(`const pid = await model.call('perform'); ${hang} require('worker_threads').parentPort.postMessage(pid);`),
    );
    expect([alive, readdirSync(TMPDIR)]).toEqual([false, []]);
  });
});

linux('Ctrl-C leaves the child to a parent that finishes its work first', async () => {
  const body = `process.on('SIGINT', async () => { console.log(await model.call('perform') === pid); process.exit(); });
    const pid = await model.call('perform');
    setInterval(() => {}, 1000);
    console.error('ready');`;
  const app = spawn(process.execPath, ['-e', script(body)], { cwd: root, env: environment(), detached: true });
  await once(app.stderr, 'data');
  process.kill(-app.pid, 'SIGINT');
  expect(String(await once(app.stdout, 'data'))).toBe('true\n');
});

test('a module may call probe() and health(), and is on the mock where its parent is', () => {
  const found = inChild(
    {},
    async ({ supervise }, file) => {
      require('gpu-errors/mock').mockGpu();
      const source = "() => Promise.all([require('gpu-errors').probe(), require('gpu-errors').health()])";
      const [{ cuda }, { ok, mock }] = await supervise(file).call('evaluate', source);
      return [cuda.available, cuda.mock, ok, mock];
    },
    MODULE,
  );
  expect(found).toEqual([true, true, true, true]);
});

linux('2,000 concurrent calls with crashes, hangs and fatal errors each settle once, and leave nothing', () => {
  const TMPDIR = scratch();
  const outcome = inChild(
    { TMPDIR },
    async ({ supervise, isGpuError }, file, runs) => {
      const fs = require('node:fs');
      const fc = require('fast-check');
      const descriptors = () => fs.readdirSync('/proc/self/fd').length;
      // The first child makes Node open descriptors of its own.
      const warm = supervise(file);
      await warm.call('perform', { stdout: '' }, { stderr: '' });
      await warm.close();
      const before = descriptors();

      const model = supervise(file, { timeoutMs: 2000, maxRestarts: Infinity });
      const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 14, numRuns: 2000 });
      const stepFor = (draw, id) => {
        if (draw < 2) return { hang: true };
        if (draw < 8) return { kill: draw % 2 ? 'SIGSEGV' : 'SIGKILL' };
        if (draw < 14) return { fatal: `call ${id}` };
        return draw < 100 ? { error: `call ${id}` } : {};
      };
      const tally = {};
      function verdict(id, step, { value, reason }) {
        if (!reason) return value === id && Object.keys(step).length === 0 ? 'result' : `wrong result of ${id}`;
        if (/^call \d+/.test(reason.message))
          return reason.message.match(/\d+/)[0] === `${id}`
            ? reason.fatal
              ? 'fatal'
              : 'error'
            : `wrong error of ${id}`;
        return isGpuError(reason) && reason.fatal ? (reason.problem ?? 'retired') : reason.stack;
      }
      let next = 0;
      async function caller() {
        while (next < draws.length) {
          const id = next++;
          const step = stepFor(draws[id], id);
          const call = model.call('answer', id, { note: `${runs}/${id}` }, { sleep: draws[id] % 5 }, step);
          const kind = verdict(id, step, (await Promise.allSettled([call]))[0]);
          tally[kind] = (tally[kind] ?? 0) + 1;
        }
      }
      await Promise.all(Array.from({ length: 25 }, caller));
      // And all at once.
      const burst = await Promise.allSettled(draws.map((draw, id) => model.call('answer', id, stepFor(draw, id))));
      const strange = burst
        .map((one, id) => verdict(id, stepFor(draws[id], id), one))
        .filter((kind) => /\s/.test(kind));
      await model.close();

      const notes = fs.readdirSync(runs).map((name) => fs.readFileSync(`${runs}/${name}`, 'utf8').trim());
      return {
        tally,
        strange,
        repeated: notes.filter((note) => note.includes('\n')),
        alive: [...new Set(notes)].filter((pid) => pid && fs.existsSync(`/proc/${pid}`)),
        leaked: descriptors() - before,
      };
    },
    MODULE,
    scratch(),
  );
  const { tally, ...rest } = outcome;
  expect({ ...rest, files: readdirSync(TMPDIR) }).toEqual({
    strange: [],
    repeated: [],
    alive: [],
    leaked: 0,
    files: [],
  });
  const kinds = ['result', 'error', 'fatal', 'process/crashed', 'process/timeout'];
  expect(
    Object.keys(tally)
      .filter((kind) => kind !== 'retired')
      .sort(),
  ).toEqual(kinds.sort());
  expect(Object.values(tally).reduce((sum, count) => sum + count)).toBe(2000);
});
