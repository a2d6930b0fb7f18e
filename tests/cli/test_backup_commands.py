from running import values


def test_a_backup_moves_a_store_to_postgres(phil, postgres):
    phil("index", "-", stdin='{"id": "a", "text": "kettle"}')
    assert phil("backup", "copy.db").stdout == "Backed up 1 collection, 1 document.\n"
    assert "--overwrite" in phil("backup", "copy.db", status=1).stderr
    phil("restore", "copy.db", "--db", postgres)
    assert "--overwrite" in phil("restore", "copy.db", "--db", postgres, status=1).stderr
    done = phil("restore", "copy.db", "--force", "--json", "--collection", "any", PHIL_DB=postgres)
    assert values(done)[0]["documents"] == 1
