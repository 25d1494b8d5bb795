"""Downloads the corpora from pinned commits, and checks them."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly


def checksum(files: dict[str, Path]) -> str:
    """SHA-256 over the files' names and contents."""
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(name.encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def select_files(folder: Path, patterns: list[str]) -> dict[str, Path]:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return {path.name: path for path in paths if path.is_file()}


def fetch_corpora(sources: Path, corpora: Path) -> None:
    """Fetch each entry of `sources` that `corpora` does not already hold intact.

    An entry has a git `repository` and a `commit`, or the address of a tar `archive`; the `folders`
    to look in, a pattern for the `files`, the folder to put them `into`, and their `sha256`.
    """
    entries: Any = srsly.read_yaml(sources)
    for entry in entries:
        target = corpora / entry["into"]
        if checksum(select_files(target, [entry["files"]])) == entry["sha256"]:
            print(f"{target}: up to date")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            files = _download(entry, Path(scratch))
            if (found := checksum(files)) != entry["sha256"]:
                raise SystemExit(
                    f"The {len(files)} files for {entry['into']} have the checksum {found}, "
                    f"and {sources} expects {entry['sha256']}."
                )
            target.mkdir(parents=True, exist_ok=True)
            for name, path in files.items():
                shutil.copyfile(path, target / name)
        print(f"{target}: {len(files)} files")


def _download(entry: dict[str, Any], folder: Path) -> dict[str, Path]:
    patterns = [(Path(source) / entry["files"]).as_posix() for source in entry["folders"]]
    (_extract if "archive" in entry else _check_out)(entry, patterns, folder)
    return select_files(folder, patterns)


def _extract(entry: dict[str, Any], patterns: list[str], folder: Path) -> None:
    try:
        with urlopen(entry["archive"]) as stream, tarfile.open(None, "r|*", stream) as archive:
            for member in archive:
                if any(map(Path(member.name).match, patterns)):
                    archive.extract(member, folder, filter="data")
    except (OSError, tarfile.TarError) as error:
        raise SystemExit(f"Could not fetch {entry['archive']}: {error}") from None


def _check_out(entry: dict[str, Any], patterns: list[str], folder: Path) -> None:
    for arguments in (
        ["init", "--quiet"],
        ["config", "core.autocrlf", "false"],
        ["remote", "add", "origin", entry["repository"]],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in patterns)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", entry["commit"]],
        ["checkout", "--quiet", entry["commit"]],
    ):
        result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(
                f"Could not fetch {entry['commit']} from {entry['repository']}: "
                f"{result.stderr.strip()}"
            )
