// What is measured in fresh processes: loading, memory and asking for devices.
import vendor from '../scripts/vendor';
import { compare, execute, node, type Row } from './measure';

export function measureRequire(): Row[] {
  const load = (name: string) => () => {
    const script = `const start = performance.now(); require('${name}'); const end = performance.now();`;
    return Number(node(`${script} console.log(end - start)`).stdout);
  };
  const measured = compare(50, 'ms', load('gpu-errors'), load('koffi'));
  return [{ what: "require('gpu-errors')", baseline: "require('koffi')", must: 1.5, ...measured }];
}

export function measureMemory(): Row[] {
  const script = `const { cuda } = require('gpu-errors');
    const cuInit = require('koffi').load(${JSON.stringify(vendor.driver)}).func('int cuInit(uint)');
    const retained = (errors) => {
      for (let turn = 0; turn < 10 * errors; turn++) cuda.throwIfFailed(0, 'cuInit');
      // Real failures, which write to the driver's log, and codes that are all different.
      for (let turn = 0; turn < errors; turn++) {
        try { cuda.throwIfFailed(turn % 2 ? cuInit(1) : 1000 + errors + turn, 'cuInit'); } catch {}
      }
      gc();
      return process.memoryUsage();
    };
    console.log(JSON.stringify([retained(1e5), retained(9e5)]));`;
  const [tenth, all] = JSON.parse(node(script, '--expose-gc', '--max-semi-space-size=1').stdout);
  return Object.entries({ heapUsed: 'heap', rss: 'resident memory' }).map(([key, name]) => ({
    what: `${name} after 10M checks, 1M errors`,
    baseline: 'after a tenth',
    must: 1.1,
    ratio: all[key] / tenth[key],
    detail: `${(all[key] / 1e6).toFixed(1)} and ${(tenth[key] / 1e6).toFixed(1)} MB`,
  }));
}

export function measureDevices(): Row[] {
  const baseline = 'clinfo -l and an empty Node';
  const against = (script: string) =>
    compare(
      30,
      'ms',
      () => node(script).ms,
      () => execute('clinfo', ['-l']).ms + node('').ms,
    );
  const probe = "require('gpu-errors').probe().then(({ opencl }) => { if (!opencl.available) throw opencl.error; })";
  return [
    { what: 'opencl.platforms()', baseline, must: 1.2, ...against("require('gpu-errors').opencl.platforms()") },
    { what: 'probe()', baseline, must: 2, ...against(probe) },
  ];
}
