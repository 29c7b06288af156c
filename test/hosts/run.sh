#!/bin/sh
# Runs the tests that drive the real CLIs, with no network but loopback. Arguments go to vitest.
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

as_user=
[ "$(id -u)" = 0 ] || as_user='--map-current-user --keep-caps'
# The capabilities that raise the interface are dropped again: Codex's sandbox refuses to start with them.
exec unshare $as_user --net sh -ec '
  PATH="$PATH:/usr/sbin:/sbin" ip link set lo up
  exec setpriv --ambient-caps=-all --inh-caps=-all node_modules/.bin/vitest run -c test/hosts/vitest.config.ts "$@"
' sh "$@"
