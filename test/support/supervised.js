// Supervisors that are closed after each test, and whose children's output stays out of the test report.
const { join } = require('node:path');
const { supervise } = require('gpu-errors');

const MODULE = join(__dirname, '../fixtures/supervise/module.cjs');

const open = [];
/** What the children of the current test have passed on. */
const printed = { stdout: '', stderr: '' };

beforeEach(() => {
  for (const name of ['stdout', 'stderr']) {
    printed[name] = '';
    jest.spyOn(process[name], 'write').mockImplementation((chunk) => {
      printed[name] = (printed[name] + chunk).slice(-100_000);
      return true;
    });
  }
});

afterEach(async () => {
  await Promise.all(open.splice(0).map((model) => model.close()));
  jest.restoreAllMocks();
});

/** A supervisor, with what `onRestart` got as `restarts`. */
function supervised(options = {}, file = MODULE) {
  const restarts = [];
  const model = supervise(file, { onRestart: (restart) => restarts.push(restart), ...options });
  open.push(model);
  return Object.assign(model, { restarts });
}

const rejection = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It resolved with ${value}`)),
    (error) => error,
  );

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

module.exports = { isAlive, MODULE, printed, rejection, supervised };
