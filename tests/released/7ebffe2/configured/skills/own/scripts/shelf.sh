#!/bin/sh
ups-status
shelfctl --config a.toml ls
shelfctl rm -n old
shelfctl rm old
shelfctl check --repair
shelfctl ls -o /srv/lab/list.txt
