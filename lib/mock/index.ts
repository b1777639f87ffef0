/// <reference lib="esnext.disposable" preserve="true" />
import { setOverride } from '../native/resolver';
import { mockOverride } from './override';

setOverride(mockOverride);

export type { FaultOptions, StrikeOptions } from './fault';
export type { MockCudaDevice, MockDevice, MockOpenclPlatform } from './hardware';
export type { MockHealth } from './health';
export { type Leak, type MockCall, type MockGpu, type MockOptions, mockGpu, type Scenario } from './mock-gpu';
export type { MockModel } from './models';
