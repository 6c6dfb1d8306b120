import stat
import zipfile

from tests.processes import wait_for


def files_of(site):
    folder = site.home / "files"
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def succeed(site, *arguments):
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stderr


def test_everything_comes_back_from_sqlite_to_postgresql_and_back(new_site, tmp_path):
    first, team, last = new_site("embedded"), new_site("team", empty=True), new_site("embedded", empty=True)
    first.call("fill")
    before, files, archive = first.call("everything"), files_of(first), tmp_path / "all.zip"
    assert files
    assert all(before[model] for model in ("review.Decision", "banks.Term", "banks.Change", "corpora.Posting"))
    for source, target in ((first, team), (team, last)):
        assert "1 bank, 8 terms, 5 decisions, 1 file" in succeed(source, "backup", "-o", archive)
        succeed(target, "restore", archive)
        assert target.call("everything") == before
        assert files_of(target) == files
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    # The ids of the two deleted terms, which history still names, are not given out again.
    assert [site.call("add_term") for site in (first, team, last)] == [11, 11, 11]


def test_a_restore_deletes_only_files_that_it_has_backed_up(new_site, tmp_path):
    old, new = new_site("embedded"), new_site("embedded", empty=True)
    succeed(old, "backup", "-o", tmp_path / "old.zip")
    old.call("start_import", 10)
    later = files_of(old)
    new.environment["TERMBANK_FILES"] = str(old.home / "files")
    succeed(new, "restore", tmp_path / "old.zip")
    assert files_of(old) == later != {}

    succeed(old, "restore", tmp_path / "old.zip", "--replace")
    assert files_of(old) == {}
    with zipfile.ZipFile(next((old.home / "backups").iterdir())) as saved:
        assert {name: saved.read(f"files/{name}") for name in later} == later


def test_a_backup_taken_while_people_work_shows_one_moment(site, tmp_path):
    site.call("keep_writing", str(tmp_path / "stop"))
    wait_for(lambda: site.call("count", "review.Card"))
    succeed(site, "backup", "-o", tmp_path / "busy.zip")
    (tmp_path / "stop").touch()
    with zipfile.ZipFile(tmp_path / "busy.zip") as archive:
        cards, proposals = (archive.read(f"tables/review_{name}.jsonl").count(b"\n") for name in ("card", "proposal"))
    assert 1 < cards == proposals <= site.call("count", "review.Card")


def test_serve_saves_the_database_before_an_upgrade_and_restore_protects_what_is_there(new_site, tmp_path):
    site = new_site("embedded")
    site.call("step_back")
    server = site.serve("--no-workers")
    server.terminate()
    server.wait()
    [archive] = (site.home / "backups").iterdir()
    site.call("add_cards", 1)

    (damaged := tmp_path / "damaged.zip").write_bytes(archive.read_bytes()[:-100])
    assert "not a Termbank backup, or it is damaged" in site.run("restore", damaged, "--replace").stderr
    assert "already holds data" in site.run("restore", archive).stderr
    assert site.call("count", "review.Card") == 1

    succeed(site, "restore", archive, "--replace")
    assert [site.call("count", model) for model in ("review.Card", "banks.Bank", "sessions.Session")] == [0, 1, 0]
    assert len(list((site.home / "backups").glob("before-restore-*.zip"))) == 1
