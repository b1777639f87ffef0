// The child of bench/supervise.ts, both supervised and forked.
/** @param {unknown} value */
exports.echo = (value) => value;

/** The heap and the buffers that are in use. The second collection frees the buffers that the first one found. */
exports.retained = () => {
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
};

if (require.main === module) process.on('message', (value) => process.send?.(value));
