"""`skilllint server`: findings, fixes, hovers and completions for an editor, over the Language Server Protocol."""
