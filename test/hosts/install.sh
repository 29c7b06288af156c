#!/bin/sh
# Installs the pinned real CLIs under test/hosts.
set -eu
cd "$(dirname "$0")/../.."

# The copy of the lock file marks a finished install of these very versions.
installed=test/hosts/node_modules/.installed-lock.json
if ! cmp -s test/hosts/package-lock.json "$installed"; then
  npm ci --prefix test/hosts --ignore-scripts --no-audit --no-fund
  # This puts the native binary in place. Some versions of npm would skip it.
  node test/hosts/node_modules/@anthropic-ai/claude-code/install.cjs
  cp test/hosts/package-lock.json "$installed"
fi
