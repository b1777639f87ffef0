// The entry for bundlers. It has the default export that they give a CommonJS module.
export * from '../mock/index';
export * as default from '../mock/index';
