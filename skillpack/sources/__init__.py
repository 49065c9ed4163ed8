"""Where skills come from: folders, zips, GitHub, the built-in ones and starters."""
