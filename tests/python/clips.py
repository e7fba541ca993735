"""Runs FFmpeg, which makes the tests' clips and gives their expected pixels."""

import subprocess


def ffmpeg(*arguments, data=None):
    """Passes `data` to FFmpeg's standard input, and returns its standard output."""
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True, timeout=120)
    return done.stdout
