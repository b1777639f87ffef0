/** Any function. The stack of an error starts at its caller. */
export type Boundary = (...args: never[]) => unknown;

/** Makes an error whose stack will be replaced. Capturing one is most of an error's cost, so it is not done twice. */
export function withoutStack<T extends Error>(create: () => T): T {
  const limit = Error.stackTraceLimit;
  // Under --frozen-intrinsics the limit cannot be set, and the error merely costs more.
  Reflect.set(Error, 'stackTraceLimit', undefined);
  try {
    return create();
  } finally {
    Reflect.set(Error, 'stackTraceLimit', limit);
  }
}
