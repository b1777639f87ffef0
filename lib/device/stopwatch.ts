/** A function that gives the milliseconds since now. */
export function stopwatch(): () => number {
  const start = process.uptime();
  return () => Math.round((process.uptime() - start) * 10_000) / 10;
}
