"""Run a copy of a notebook in JupyterLab and photograph it, a screenful at a time.

python -m tests.screenshot course/05-gauss-markov.ipynb OUTDIR [--dark]
"""

import shutil
import tempfile
from pathlib import Path

import click

from tests.browser import command, jupyter_lab, open_page, run_all

HEIGHT = 1900
SCROLLER = "document.querySelector('.jp-NotebookPanel .jp-WindowedPanel-outer')"


@click.command(help=__doc__)
@click.argument("notebook", type=click.Path(exists=True, path_type=Path))
@click.argument("outdir", type=click.Path(path_type=Path))
@click.option("--dark", is_flag=True)
def main(notebook, outdir, dark):
    outdir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(notebook, folder)
        with jupyter_lab(folder, dark=dark) as lab, open_page(1100, HEIGHT) as page:
            lab.open(page, notebook.name)
            command(page, "application:toggle-left-area")
            run_all(page)
            page.wait_for_timeout(4000)  # widgets and maths are drawn after the cells finish
            height = page.evaluate(f"{SCROLLER}.scrollHeight - {HEIGHT} / 2")
            for number, top in enumerate(range(0, int(height), HEIGHT - 200), start=1):
                page.evaluate(f"{SCROLLER}.scrollTop = {top}")
                page.wait_for_timeout(400)
                path = outdir / f"{notebook.stem}{'-dark' * dark}-{number:02}.png"
                page.screenshot(path=path)
                print(path)


if __name__ == "__main__":
    main()
