"""A checked-out branch that misses one place, in `shop/left.py`."""

import subprocess

LEFT = "import units\n\nsize = units.convert(1)\n"
RIGHT = LEFT.replace("convert", "to_metric")


def git(folder, *arguments, **options):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, **options)
