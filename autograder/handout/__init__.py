"""What students get: the published folder, their working folder and their JupyterLab."""
