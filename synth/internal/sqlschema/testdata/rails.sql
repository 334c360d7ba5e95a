CREATE TABLE IF NOT EXISTS "schema_migrations" ("version" varchar NOT NULL PRIMARY KEY);
CREATE TABLE IF NOT EXISTS "ar_internal_metadata" ("key" varchar NOT NULL PRIMARY KEY, "value" varchar, "created_at" datetime(6) NOT NULL);
CREATE TABLE IF NOT EXISTS "people" ("id" integer PRIMARY KEY AUTOINCREMENT NOT NULL, "email" varchar DEFAULT '' NOT NULL, "admin" boolean DEFAULT 'f', "settings" json DEFAULT '{}', "balance" decimal(10,2) DEFAULT 0.0, "deleted_at" datetime(6) /*application='Blog'*/);
CREATE UNIQUE INDEX "index_people_on_email" ON "people" ("email") WHERE deleted_at IS NULL /*application='Blog'*/;
CREATE TABLE IF NOT EXISTS "posts" ("id" integer PRIMARY KEY AUTOINCREMENT NOT NULL, "person_id" integer NOT NULL, "slug" varchar NOT NULL, "draft" boolean DEFAULT TRUE NOT NULL, CONSTRAINT "fk_rails_5b5ddfd518"
FOREIGN KEY ("person_id")
  REFERENCES "people" ("id")
 ON DELETE CASCADE);
CREATE UNIQUE INDEX "index_posts_on_lower_slug" ON "posts" (lower(slug));
CREATE TABLE IF NOT EXISTS "people_posts" ("person_id" integer NOT NULL, "post_id" integer NOT NULL);
INSERT INTO "schema_migrations" (version) VALUES
('20240101000000'),
('20240102000000');
