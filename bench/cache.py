"""What the cache of exports saves `s3a preview`, in seconds of processor time.

python bench/cache.py sunshine examples/guess.py
"""

import os
import subprocess
import sys
import tempfile
from statistics import median

import click


def seconds(app: str, folder: str, cache: str) -> float:
    command = [sys.executable, "-c", "from s3a.cli import main; main()", "preview", app]
    start = sum(os.times()[2:4])
    subprocess.run(
        [*command, "-o", f"{folder}/screen.png"],
        env=os.environ | {"S3A_CACHE": cache},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return sum(os.times()[2:4]) - start


@click.command(help=__doc__)
@click.argument("apps", nargs=-1, required=True)
def main(apps: tuple[str, ...]) -> None:
    click.echo(f"{'median of three':<24}{'afresh':>8}{'cached':>8}{'ratio':>8}")
    for app in apps:
        with tempfile.TemporaryDirectory() as folder:
            seconds(app, folder, folder)
            pairs = [[seconds(app, folder, cache) for cache in ("off", folder)] for _ in range(3)]
        afresh, cached = map(median, zip(*pairs, strict=True))
        click.echo(f"{app:<24}{afresh:>8.2f}{cached:>8.2f}{cached / afresh:>8.2f}")


if __name__ == "__main__":
    main()
