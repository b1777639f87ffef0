// What a supervised call costs, in time and in memory. Each figure comes from a fresh process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, node, type Row } from './measure';

const ECHO = JSON.stringify(join(__dirname, 'echo.js'));

/** On two cores, waking the other one takes most of the time, and hides the cost or not as the scheduler chooses. */
function onOneCore(script: string): string {
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  return execute('taskset', ['--cpu-list', core, process.execPath, '-e', script]).stdout;
}

/** Takes turns between a supervised call and a message to a forked child, and gives the medians. */
function roundTrips(value: string, serialization: string, turns: number) {
  const script = `const model = require('gpu-errors').supervise(${ECHO});
    const child = require('node:child_process').fork(${ECHO}, { execArgv: [], serialization: '${serialization}' });
    const value = ${value};
    let answer;
    child.on('message', (message) => answer(message));
    const forked = () => new Promise((resolve) => { answer = resolve; child.send(value); });
    async function time(call) {
      const start = performance.now();
      for (let turn = 0; turn < ${turns}; turn++) await call();
      return (performance.now() - start) * 1000 / ${turns};
    }
    const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
    (async () => {
      const pairs = [];
      for (let round = 0; round < 50; round++) pairs.push([await time(() => model.call('echo', value)), await time(forked)]);
      const warm = pairs.slice(10);
      const medians = [([a, b]) => a / b, ([a]) => a, ([, b]) => b].map((pick) => median(warm.map(pick)));
      console.log(JSON.stringify(medians));
      child.kill();
      await model.close();
    })();`;
  const [ratio, subject, baseline] = JSON.parse(onOneCore(script));
  return { ratio, detail: `${subject.toFixed(1)} and ${baseline.toFixed(1)} µs` };
}

function memory(): Row[] {
  const script = `const model = require('gpu-errors').supervise(${ECHO}, { timeoutMs: 60000, env: { NODE_OPTIONS: '--expose-gc' } });
    async function after(calls) {
      for (let turn = 0; turn < calls; turn++) await model.call('echo', 'text ' + turn);
      return { parent: require(${ECHO}).retained(), child: await model.call('retained') };
    }
    (async () => console.log(JSON.stringify([await after(1e4), await after(9e4)])))();`;
  const [tenth, all] = JSON.parse(node(script, '--expose-gc').stdout);
  return ['parent', 'child'].map((side) => ({
    what: `the ${side}'s memory after 100,000 supervised calls`,
    baseline: 'after a tenth',
    must: 1.1,
    ratio: all[side] / tenth[side],
    detail: `${(all[side] / 1e6).toFixed(1)} and ${(tenth[side] / 1e6).toFixed(1)} MB`,
  }));
}

export function measureSupervise(): Row[] {
  const request = "{ prompt: 'Why is the sky blue?', maxTokens: 256, temperature: 0.7 }";
  return [
    ['a small object', request, 'json', 500] as const,
    ['a small object', request, 'advanced', 500] as const,
    ['1,024 floats', 'new Float32Array(1024)', 'advanced', 500] as const,
    ['4 MB of floats', 'new Float32Array(2 ** 20)', 'advanced', 4] as const,
  ]
    .map(
      ([what, value, serialization, turns]): Row => ({
        what: `a supervised call with ${what}`,
        baseline: `fork, ${serialization} messages`,
        must: 1.5,
        ...roundTrips(value, serialization, turns),
      }),
    )
    .concat(memory());
}
