name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - run: npm run build:prebuilds -- --all
      - name: Test the prebuilds that will be shipped
        run: |
          apt-get install -qq --yes --no-install-recommends qemu-user
          PREBUILDS_ONLY=1 GPU_ERRORS_TEST_STRICT=1 npm test
          scripts/check-emulated.sh
          scripts/check-package.sh
      - name: Publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish --access public
