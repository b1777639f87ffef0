import { problem, type ToolRecords } from './rule';

const SOURCE = 'gpu-errors docs/production.md';

/** The errors of supervise() for a process whose output names no cause. They take their text from here. */
export const supervise: ToolRecords = {
  title: 'supervise()',
  rules: [
    {
      id: 'process/crashed',
      keywords: ['process/crashed'],
      pattern: /\(process\/crashed\)/,
      result: problem('unknown', 'A supervised process ended unexpectedly', { fatal: true, rank: 'exit' }),
      advice:
        "Read its last output, which is the error's `log`. That names no known cause, so the fault may lie in any " +
        'code of that process.',
      source: SOURCE,
      matches: ['ProblemError: model.js was killed by SIGSEGV during embed (process/crashed)'],
      ignores: ['GET /process/crashed 200'],
    },
    {
      id: 'process/timeout',
      keywords: ['process/timeout'],
      pattern: /\(process\/timeout\)/,
      result: problem('unknown', 'A supervised process did not answer in time', { fatal: true, rank: 'exit' }),
      advice:
        'Raise `timeoutMs` if the work can take that long, and allow for loading a model and for the calls that run ' +
        "beside it. Otherwise read its last output, which is the error's `log`, and names no known cause.",
      source: SOURCE,
      matches: ['ProblemError: model.js timed out after 5000 ms during embed (process/timeout)'],
      ignores: ['GET /process/timeout 200'],
    },
  ],
};
