-- A rental shop: a cycle of required references, triggers that touch a column, views over views.
CREATE TABLE language (
  language_id SMALLINT NOT NULL,
  name CHAR(20) NOT NULL,
  last_update TIMESTAMP NOT NULL,
  PRIMARY KEY (language_id)
);
CREATE TRIGGER language_ai AFTER INSERT ON language
 BEGIN
  UPDATE language SET last_update = DATETIME('NOW') WHERE rowid = new.rowid;
 END
;
CREATE TRIGGER language_au AFTER UPDATE ON language
 BEGIN
  UPDATE language SET last_update = DATETIME('NOW') WHERE rowid = new.rowid;
 END
;
CREATE TABLE actor (
  actor_id numeric NOT NULL,
  last_name VARCHAR(45) NOT NULL,
  PRIMARY KEY (actor_id)
);
CREATE INDEX idx_actor_last_name ON actor(last_name);
CREATE TABLE film (
  film_id int NOT NULL,
  title VARCHAR(255) NOT NULL,
  description BLOB SUB_TYPE TEXT DEFAULT NULL,
  release_year VARCHAR(4) DEFAULT NULL,
  language_id SMALLINT NOT NULL,
  original_language_id SMALLINT DEFAULT NULL,
  rental_rate DECIMAL(4,2) DEFAULT 4.99 NOT NULL,
  rating VARCHAR(10) DEFAULT 'G',
  extras VARCHAR(100) DEFAULT NULL,
  PRIMARY KEY (film_id),
  CONSTRAINT check_extras CHECK(extras is null or extras like '%Trailers%' or extras like '%Deleted Scenes%'),
  CONSTRAINT check_rating CHECK(rating in ('G','PG','PG-13')),
  CONSTRAINT fk_language FOREIGN KEY (language_id) REFERENCES language (language_id),
  CONSTRAINT fk_original FOREIGN KEY (original_language_id) REFERENCES language (language_id)
);
CREATE TABLE film_actor (
  actor_id INT NOT NULL,
  film_id INT NOT NULL,
  PRIMARY KEY (actor_id, film_id),
  FOREIGN KEY (actor_id) REFERENCES actor (actor_id) ON DELETE NO ACTION ON UPDATE CASCADE,
  FOREIGN KEY (film_id) REFERENCES film (film_id) ON DELETE NO ACTION ON UPDATE CASCADE
);
CREATE TABLE staff (
  staff_id SMALLINT NOT NULL,
  picture BLOB DEFAULT NULL,
  store_id INT NOT NULL,
  active CHAR(1) DEFAULT 'Y' NOT NULL,
  PRIMARY KEY (staff_id),
  FOREIGN KEY (store_id) REFERENCES store (store_id)
);
CREATE TABLE store (
  store_id INT NOT NULL,
  manager_staff_id SMALLINT NOT NULL,
  PRIMARY KEY (store_id),
  FOREIGN KEY (manager_staff_id) REFERENCES staff (staff_id)
);
CREATE VIEW family_films AS SELECT * FROM film_list WHERE rating = 'G';
CREATE VIEW film_list AS
SELECT film.film_id AS FID, film.rating, group_concat(actor.last_name, '; ') AS actors
FROM film JOIN film_actor USING (film_id) JOIN actor USING (actor_id) GROUP BY 1;
