#!/usr/bin/env python3
import os
import sys

os.remove("/srv/untidy/old")
os.system("ls " + sys.argv[1])
