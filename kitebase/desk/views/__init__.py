"""The pages beside the workspace: a new ticket, a merge, files and the help articles."""
