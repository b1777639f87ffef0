#!/usr/bin/env bash
# Installs the runtimes and bundlers that test/shipping packages applications with (about 700 MB), outside the checkout.
set -euo pipefail
folder=$(node -p "require('$(cd "$(dirname "$0")" && pwd)/vendor').runtimes")
packages="@vercel/nft@1.11.23 bun@1.5.0 deno@2.9.6 esbuild@0.28.2 next@16.5.3 postject@1.0.0-alpha.6 react@19.3.1 react-dom@19.3.1 webpack@5.114.2"

[ "$(cat "$folder/.made-from" 2>/dev/null)" = "$packages" ] && exit
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"
echo '{ "private": true }' >package.json
# shellcheck disable=SC2086
npm install --silent --save-exact $packages
echo "$packages" >.made-from
