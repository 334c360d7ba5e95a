CREATE TABLE "Order" (
    "Order No." INTEGER PRIMARY KEY,
    "from" TEXT NOT NULL COLLATE NOCASE UNIQUE,
    "limit" NUMERIC(10, 2) NOT NULL DEFAULT 0 CHECK ("limit" >= 0),
    state TEXT NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'it''s paid')),
    placed DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    due DATETIME,
    replaces INTEGER REFERENCES "Order" ON DELETE SET NULL,
    CHECK (due > placed)
);
CREATE TABLE line (
    order_no INTEGER NOT NULL REFERENCES "Order" ON DELETE CASCADE,
    position INTEGER NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity BETWEEN 1 AND 99),
    price REAL NOT NULL,
    total REAL GENERATED ALWAYS AS (quantity * price) STORED,
    label TEXT GENERATED ALWAYS AS (order_no || ' :no ' || position),
    PRIMARY KEY (position, order_no)
);
CREATE TABLE returns (
    position INTEGER NOT NULL,
    order_no INTEGER NOT NULL,
    photo BLOB,
    country CHAR(2) NOT NULL DEFAULT 'NZ' REFERENCES country,
    FOREIGN KEY (position, order_no) REFERENCES line
);
CREATE TABLE country (code TEXT PRIMARY KEY, "größe" INTEGER);
CREATE TABLE borders (
    a TEXT NOT NULL REFERENCES country ON DELETE CASCADE,
    b TEXT NOT NULL REFERENCES country,
    PRIMARY KEY (a, b),
    CHECK (a < b)
) WITHOUT ROWID;
CREATE TABLE store (id INTEGER PRIMARY KEY, manager_id INTEGER NOT NULL UNIQUE REFERENCES staff);
CREATE TABLE staff (
    id INTEGER PRIMARY KEY,
    store_id INTEGER NOT NULL REFERENCES store,
    boss_id INTEGER REFERENCES staff CHECK (boss_id <> id),
    UNIQUE (id, store_id)
);
CREATE TABLE badge (staff_id INTEGER PRIMARY KEY REFERENCES staff, extra JSON DEFAULT '{}');
CREATE TABLE log (message TEXT NOT NULL, level INTEGER NOT NULL DEFAULT 3);
CREATE VIEW totals AS SELECT order_no, sum(total) FROM line GROUP BY order_no;
CREATE UNIQUE INDEX one_new_order ON "Order" (replaces) WHERE state = 'new';
CREATE TRIGGER note_order AFTER INSERT ON "Order" BEGIN
    INSERT INTO log (message) VALUES ('order: ' || NEW."from" || ' 100%');
END;
