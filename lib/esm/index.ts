// The entry for bundlers. It has the default export that they give a CommonJS module.
export * from '../index';
export * as default from '../index';
