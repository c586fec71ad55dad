#!/bin/sh
# Maps what is new in scenes/, from the folder that holds batch.conf. In a crontab:
#
#   PATH=/usr/local/bin:/usr/bin:/bin
#   30 2 * * * cd /srv/landcover && ./nightly.sh >>landsift.log 2>&1
set -- scenes/*.tif
[ -e "$1" ] || exit 0  # nothing has arrived yet
exec landsift batch "$@" --config batch.conf
