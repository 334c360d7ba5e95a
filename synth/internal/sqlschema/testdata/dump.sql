PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE notes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  body TEXT NOT NULL CHECK (length(trim(body)) > 0),
  size INTEGER GENERATED ALWAYS AS (length(body)) VIRTUAL,
  made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
  seen INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
INSERT INTO notes VALUES(1,replace('one\ntwo; C:\','\n',char(10)),'2024-01-01',1);
CREATE TABLE log (note, action TEXT);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search','search',0,'CREATE VIRTUAL TABLE search USING fts5(body)');
CREATE TABLE IF NOT EXISTS 'search_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_data VALUES(1,X'');
CREATE TABLE IF NOT EXISTS 'search_config'(k PRIMARY KEY, v) WITHOUT ROWID;
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES('notes',NULL,'1');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('notes',1);
CREATE TRIGGER index_note AFTER INSERT ON notes BEGIN
  INSERT INTO search(rowid, body) VALUES (new.id, new.body);
END;
CREATE TRIGGER log_note AFTER DELETE ON notes BEGIN
  INSERT INTO log VALUES (old.id, CASE WHEN old.size > 9 THEN 'long;' ELSE 'short' END);
  SELECT CASE WHEN old.id = 0 THEN RAISE(ABORT, 'no') END;
END;
PRAGMA writable_schema=OFF;
COMMIT;
