export { mock as inject } from './mock';
