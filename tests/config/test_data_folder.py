import pytest
from sqlite_utils import Migrations

from config.data_folder import DataFolder
from config.errors import UserError


def migrations(*tables):
    found = Migrations("test")
    for table in tables:
        found(name=table)(lambda db, table=table: db.execute(f"CREATE TABLE {table} (n)") and None)
    return found


def test_only_its_owner_can_enter_a_new_folder(tmp_path):
    assert DataFolder(tmp_path / "data").path.stat().st_mode & 0o777 == 0o700


def test_a_failed_transaction_leaves_nothing(tmp_path):
    folder = DataFolder(tmp_path)
    folder.migrate(migrations("first"))
    with pytest.raises(ZeroDivisionError), folder.transaction() as db:
        db.table("first").insert({"n": 1})
        db.table("first").insert({"n": 1 / 0})
    assert folder.db.table("first").count == 0


def test_a_newer_releases_database_is_refused(tmp_path):
    DataFolder(tmp_path).migrate(migrations("first", "second"))
    with pytest.raises(UserError, match="newer modembot"):
        DataFolder(tmp_path).migrate(migrations("first"))


def test_a_file_is_refused_as_the_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="--data-dir"):
        DataFolder(tmp_path / "file")


def test_a_full_disk_is_explained_and_loses_nothing(tmp_path):
    folder = DataFolder(tmp_path)
    folder.migrate(migrations("first"))
    folder.db.table("first").insert({"n": "kept"})
    folder.db.execute("PRAGMA max_page_count = 20")
    with pytest.raises(UserError, match="the disk is full"), folder.transaction() as db:
        db.execute("INSERT INTO first VALUES (zeroblob(1000000))")
    with folder.transaction() as db:
        assert list(db.table("first").rows) == [{"n": "kept"}]
