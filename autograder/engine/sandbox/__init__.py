"""Starting, confining and watching the two processes."""
