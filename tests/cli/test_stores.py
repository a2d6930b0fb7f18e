import pytest

from running import values


def test_a_backup_moves_a_store_to_postgres(phil, postgres):
    phil("index", "-", stdin='{"id": "a", "text": "kettle"}')
    assert phil("backup", "copy.db").stdout == "Backed up 1 collection, 1 document.\n"
    phil("restore", "copy.db", "--db", postgres)
    assert "--overwrite" in phil("restore", "copy.db", "--db", postgres, status=1).stderr
    phil("restore", "copy.db", "--force", "--collection", "one", PHIL_DB=postgres, status=2)
    done = phil("restore", "copy.db", "--force", "--json", PHIL_DB=postgres)
    assert values(done)[0]["documents"] == 1


@pytest.mark.parametrize(("command", "status"), [("info", 2), ("index", 1)])
def test_an_address_given_without_db_is_repeated_without_its_password(phil, command, status):
    done = phil(command, "postgresql://me:hunter2@/shop?password=hunter2", status=status)
    assert "me:***@/shop" in done.stderr
    assert "hunter2" not in done.stderr
