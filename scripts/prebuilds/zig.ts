// Stands in for node-gyp under prebuildify: compiles the native targets with zig, into build/Release.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nativeTargets } from '../native-targets';
import vendor from '../vendor';
import { ZIG_TARGETS } from './targets';

const { PREBUILD_PLATFORM: platform, PREBUILD_ARCH: arch } = process.env;
const windows = platform === 'win32';
const headers = dirname(require.resolve('node-api-headers'));
const installed = join(vendor.root, 'tools/bin/zig');
const { addon, mock, audit } = nativeTargets();

function compile(output: string, target: typeof addon | typeof mock, ...more: string[]): void {
  const args = [
    ...['c++', '-target', ZIG_TARGETS[`${platform}-${arch}`] ?? '', '-s', '-shared', '-Wno-nullability-completeness'],
    ...target.flags,
    ...target.defines.map((name) => `-D${name}`),
    ...target.includes.map((folder) => `-I${folder}`),
    ...target.sources,
    ...(windows ? [] : target.linkFlags),
    ...more,
    ...['-o', join('build/Release', output)],
  ];
  execFileSync(existsSync(installed) ? installed : 'zig', args, { stdio: 'inherit' });
}

const nodeHeaders = ['-Inode_modules/node-addon-api', `-I${join(headers, 'include')}`];

mkdirSync('build/Release', { recursive: true });
if (windows) {
  const names = readFileSync(join(headers, 'def/node_api.def'), 'utf8').match(/^(napi|node_api)_\w+/gm) ?? [];
  writeFileSync('build/node_api_names.inc', names.map((name) => `NODE_IMPORT(${name})\n`).join(''));
  compile('gpu_errors.node', addon, ...nodeHeaders, '-Ibuild', 'native/windows/node_imports.cc');
  compile('gpu_errors_mock.dll', mock);
} else {
  compile('gpu_errors.node', addon, ...nodeHeaders);
  compile('gpu_errors_mock.so', mock, '-Wl,-soname,gpu_errors_mock.so');
  compile('gpu_errors_mock_audit.so', audit);
}
