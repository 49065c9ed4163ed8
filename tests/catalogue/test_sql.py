import pytest

from skilllint.catalogue.sql import judge_sql
from skilllint.model.holes import UNKNOWN

STATEMENTS = {
    None: [
        "",
        "select 'drop table a; delete', \"update\" from a -- ; drop table a",
        "/* delete */ (SELECT 1) UNION (SELECT 2);",
        "WITH a AS (SELECT replace(b, 'c', 'd') FROM e FOR UPDATE) SELECT * FROM a",
        "EXPLAIN DELETE FROM a",
        "SHOW CREATE TABLE a",
        "BEGIN; SET search_path = a; SELECT $$; drop$$; COMMIT",
        "PRAGMA table_info(a); PRAGMA user_version",
        "COPY (SELECT 1) TO STDOUT",
        ".mode csv\n.tables",
        "\\dt+",
        "\\c app",
        "SELECT pg_size_pretty(pg_database_size('a')), pg_is_in_recovery(), update_time FROM pg_stat_activity",
        f"SELECT * FROM {UNKNOWN}",
    ],
    "write": [
        "SELECT 1; insert into a values (1)",
        "SELECT * INTO b FROM a",
        "WITH a AS (UPDATE b SET c = 1 RETURNING *) SELECT * FROM a",
        "ALTER TABLE a ALTER b DROP DEFAULT",
        "SET GLOBAL a = 1",
        "PRAGMA user_version = 2",
        "SELECT setval('a', 1)",
        ".output report.csv",
        "COMMIT PREPARED 'a'",
        "\\s history.txt",
        "\\copy a to 'a.csv'",
    ],
    "destroy": [
        "UPDATE a SET b = 1; DROP TABLE a",
        "EXPLAIN ANALYZE DELETE FROM a",
        "ALTER TABLE a DROP COLUMN b",
        "SELECT pg_terminate_backend(1)",
        "SELECT 'it\\'s'; DROP TABLE a; SELECT 'b'",
    ],
    "opaque": [
        "CALL tidy()",
        "DO $$ BEGIN END $$",
        "\\! ls",
        ".read a.sql",
        "COPY a TO PROGRAM 'x'",
        "SELECT pg_rotate_logfile()",
        "SELECT lo_create(0)",
        "SELECT drop_chunks('a')",
        "\\echo `acme`",
        "\\c postgresql://db/app",
        UNKNOWN,
    ],
}


@pytest.mark.parametrize(("text", "effect"), [(text, effect) for effect, texts in STATEMENTS.items() for text in texts])
def test_effect(text, effect):
    assert judge_sql(text)[0] == effect


def test_the_gravest_statement_is_named():
    assert judge_sql("insert into a values (1); drop table a; select 1") == ("destroy", "DROP TABLE")
