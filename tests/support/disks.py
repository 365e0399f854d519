"""A disk that really is nearly full: a small one in memory, which only one command sees."""

import shutil
import subprocess

import pytest

PRIVATELY = "unshare", "--mount", "--map-root-user", "sh", "-c"
SCRIPT = 'mount -t tmpfs -o size="$0"k tmpfs disk && cp -a before/. disk && { "$@"; s=$?; cp -a disk after; exit $s; }'


def on_small_disk(folder, kilobytes, command, files):
    """Runs it in `folder`, where `disk` holds these texts. Gives its status, its errors, and the disk's files after."""
    for name in ("disk", "before"):
        (folder / name).mkdir()
    if not shutil.which("unshare") or subprocess.run([*PRIVATELY, "mount -t tmpfs tmpfs disk"], cwd=folder).returncode:
        pytest.skip("this system lets no test mount a disk of its own")
    for name, text in files.items():
        (folder / "before" / name).write_text(text)
    done = subprocess.run([*PRIVATELY, SCRIPT, str(kilobytes), *command], cwd=folder, capture_output=True, text=True)
    after = folder / "after"
    left = {str(path.relative_to(after)): path.is_file() and path.read_text("latin-1") for path in after.rglob("*")}
    return done.returncode, done.stderr, left
