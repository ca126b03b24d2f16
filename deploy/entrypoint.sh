#!/bin/sh
# Runs a command with REDIS_PASSWORD, if there is one, encoded into AWEN_REDIS_URL.
# Compose cannot encode it, and a bare / ? # or % would break the URL.
set -eu
if [ -n "${REDIS_PASSWORD:-}" ]; then
  encoded=$(python -c 'import os, urllib.parse as url; print(url.quote(os.environ["REDIS_PASSWORD"], safe=""))')
  export AWEN_REDIS_URL="${AWEN_REDIS_URL%%://*}://:$encoded@${AWEN_REDIS_URL#*://}"
fi
exec "$@"
