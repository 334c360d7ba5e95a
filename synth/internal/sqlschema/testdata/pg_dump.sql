-- PostgreSQL database dump
\restrict abc
SET statement_timeout = 0;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS pgcrypto WITH SCHEMA public;
CREATE TABLE public.authors (
    id integer NOT NULL,
    name character varying(80) DEFAULT 'anonymous'::character varying NOT NULL,
    joined timestamp(6) without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.authors OWNER TO app;
COMMENT ON TABLE public.authors IS 'Who writes';
CREATE SEQUENCE public.authors_id_seq
    AS integer
    START WITH 1
    CACHE 1;
ALTER TABLE public.authors_id_seq OWNER TO app;
ALTER SEQUENCE public.authors_id_seq OWNED BY public.authors.id;
CREATE TABLE public.books (
    id uuid NOT NULL,
    author_id integer NOT NULL,
    price numeric(8,2),
    weight double precision,
    tags text[],
    details jsonb DEFAULT '{}'::jsonb,
    CONSTRAINT books_price_check CHECK ((price > (0)::numeric))
);
ALTER TABLE ONLY public.authors ALTER COLUMN id SET DEFAULT nextval('public.authors_id_seq'::regclass);
ALTER TABLE ONLY public.authors
    ADD CONSTRAINT authors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.books
    ADD CONSTRAINT books_pkey PRIMARY KEY (id);
CREATE INDEX books_price ON public.books USING btree (price);
ALTER TABLE ONLY public.books
    ADD CONSTRAINT books_author_fkey FOREIGN KEY (author_id) REFERENCES public.authors(id) ON DELETE CASCADE;
GRANT ALL ON TABLE public.books TO app;
