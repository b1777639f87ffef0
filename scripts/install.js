// The install script. It compiles the addon where no build fits, and never fails the install: the error classes,
// the checks and explain() work without the addon, and the rest then says why it cannot.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
// For a git URL, npm runs this in a temporary clone, packs that without its build, and runs this again in the package.
const temporaryClone = Boolean(process.env._PACOTE_NO_PREPARE_) && existsSync(join(root, 'lib'));
const loads = () =>
  spawnSync(process.execPath, ['-e', "require('node-gyp-build')(process.cwd())"], { cwd: root }).status === 0;

if (!temporaryClone && (process.env.npm_config_build_from_source === 'true' || !loads())) {
  const build = spawnSync('node-gyp rebuild --jobs max', { cwd: root, shell: true, stdio: 'inherit' });
  if (build.status !== 0)
    console.warn('gpu-errors: the native addon could not be built. `npx gpu-errors doctor` says what that means.');
}
