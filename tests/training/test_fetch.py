import subprocess
import sys

import pytest
import srsly

from spacy_tempjoint.training.fetch import checksum, fetch_corpora, select_files


@pytest.fixture
def entry(tmp_path):
    """A source whose repository has moved on since the pinned commit."""
    repository = tmp_path / "repository"
    (repository / "data").mkdir(parents=True)

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True)

    def commit(text):
        (repository / "data" / "a.tml").write_text(text)
        git("add", ".")
        git("commit", "-qm", text)

    git("init", "-q")
    (repository / "data" / "notes.txt").write_text("not wanted")
    commit("pinned")
    entry = {
        "into": "news/train",
        "repository": repository.as_uri(),
        "commit": git("rev-parse", "HEAD").strip(),
        "folders": ["data"],
        "files": "*.tml",
        "sha256": checksum(select_files(repository, ["data/*.tml"])),
    }
    commit("later")
    return entry


def test_the_pinned_commit_is_fetched_once(tmp_path, entry):
    srsly.write_yaml(tmp_path / "sources.yml", [entry])
    fetch_corpora(tmp_path / "sources.yml", tmp_path / "corpora")
    srsly.write_yaml(tmp_path / "sources.yml", [entry | {"repository": str(tmp_path / "gone")}])
    fetch_corpora(tmp_path / "sources.yml", tmp_path / "corpora")
    files = (tmp_path / "corpora" / "news" / "train").iterdir()
    assert {file.name: file.read_text() for file in files} == {"a.tml": "pinned"}


@pytest.mark.parametrize(
    ("change", "message"),
    [({"sha256": "0"}, "checksum"), ({"commit": "1" * 40}, "Could not fetch")],
)
def test_a_failure_writes_nothing_and_exits_non_zero(tmp_path, entry, change, message):
    srsly.write_yaml(tmp_path / "sources.yml", [entry | change])
    command = [sys.executable, "-m", "spacy_tempjoint.training", "fetch", "sources.yml", "corpora"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode and message in result.stderr
    assert not (tmp_path / "corpora").exists()


def test_an_archive_gives_the_same_files(tmp_path, entry):
    archive = tmp_path / "data.tar.gz"
    command = ["git", "archive", "--output", archive, entry.pop("commit")]
    subprocess.run(command, cwd=tmp_path / "repository", check=True)
    srsly.write_yaml(tmp_path / "sources.yml", [entry | {"archive": archive.as_uri()}])
    fetch_corpora(tmp_path / "sources.yml", tmp_path / "corpora")
    files = (tmp_path / "corpora" / "news" / "train").iterdir()
    assert {file.name: file.read_text() for file in files} == {"a.tml": "pinned"}
