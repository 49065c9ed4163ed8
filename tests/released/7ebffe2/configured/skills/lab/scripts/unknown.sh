#!/bin/sh
vendor-tool sync
