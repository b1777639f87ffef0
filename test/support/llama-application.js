// A folder in which an application finds this package, node-llama-cpp and a model.
const { symlinkSync } = require('node:fs');
const { join } = require('node:path');
const { scratch } = require('./files');
const { vendor } = require('./machine');
const { root } = require('./processes');
const { tinyModel } = require('./tiny-model');

function llamaApplication(files) {
  const folder = scratch({ 'model.gguf': tinyModel, 'node_modules/.keep': '', ...files });
  symlinkSync(root, join(folder, 'node_modules/gpu-errors'));
  symlinkSync(join(vendor.clients, 'node_modules/node-llama-cpp'), join(folder, 'node_modules/node-llama-cpp'));
  return folder;
}

module.exports = { llamaApplication };
