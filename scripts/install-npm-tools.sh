#!/usr/bin/env bash
# Installs the npm packages that only tests use, outside the checkout: the runtimes and bundlers for test/shipping
# (about 700 MB), the GPU packages whose real failures the tests provoke (about 850 MB), and the logger and the
# telemetry packages of examples/production.
set -euo pipefail
vendor=$(node -p "require(process.argv[1]).root" "$(cd "$(dirname "$0")" && pwd)/vendor")

# Makes the folder $1 from npm's remaining arguments, unless it was made from just those.
folder() {
  local path=$vendor/$1
  shift
  [ "$(cat "$path/.made-from" 2>/dev/null)" = "$*" ] && return
  rm -rf "$path"
  mkdir -p "$path"
  echo '{ "private": true }' >"$path/package.json"
  (cd "$path" && npm install --silent --save-exact "$@")
  echo "$*" >"$path/.made-from"
}

folder runtimes @vercel/nft@1.11.23 bun@1.5.0 deno@2.9.6 esbuild@0.28.2 next@16.5.3 postject@1.0.0-alpha.6 \
  react@19.3.1 react-dom@19.3.1 webpack@5.114.2
# Without its install script onnxruntime-node lacks its CUDA provider, which is one of the failures.
folder clients --ignore-scripts --omit=optional node-llama-cpp@3.22.3 @node-llama-cpp/linux-x64@3.22.3 \
  @node-llama-cpp/linux-x64-cuda@3.22.3 @node-llama-cpp/linux-x64-vulkan@3.22.3 onnxruntime-node@1.31.1 webgpu@0.6.2
folder telemetry pino@10.4.0 @sentry/node@11.27.0 @opentelemetry/api@1.9.0 @opentelemetry/sdk-trace-base@2.12.2
