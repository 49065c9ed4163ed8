#!/bin/sh
touch /srv/lab/installed
