"""From a command line to a narrow skill: line -> plan -> shape -> recipe -> files, and the folder that keeps drafts."""
