// The child of bench/supervise.ts, both supervised and forked.
/** @param {unknown} value */
exports.echo = (value) => value;

exports.heapUsed = () => {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
};

if (require.main === module) process.on('message', (value) => process.send?.(value));
