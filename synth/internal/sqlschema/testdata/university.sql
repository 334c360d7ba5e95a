-- Composite keys that other tables refer to, in lower case and with NUMERIC for whole numbers.
create table classroom (building varchar(15), room_number varchar(7), capacity numeric(4,0), primary key (building, room_number));
create table course (
  course_id varchar(8),
  credits numeric(2,0) check (credits > 0),
  budget numeric(12,2) check (budget > 0),
  primary key (course_id)
);
create table section (
  course_id varchar(8),
  semester varchar(6) check (semester in ('Fall', 'Spring')),
  year numeric(4,0) check (year > 1701 and year < 2100),
  building varchar(15),
  room_number varchar(7),
  starts time not null,
  ends time not null,
  check (ends > starts),
  primary key (course_id, semester, year),
  foreign key (course_id) references course (course_id) on delete cascade,
  foreign key (building, room_number) references classroom on delete set null
);
create table takes (
  ID varchar(5),
  course_id varchar(8),
  semester varchar(6),
  year numeric(4,0),
  primary key (ID, course_id, semester, year),
  foreign key (course_id, semester, year) references section (course_id, semester, year) on delete cascade
);
create table prereq (
  course_id varchar(8) references course on delete cascade,
  prereq_id varchar(8) references course,
  primary key (course_id, prereq_id),
  check (course_id <> prereq_id)
);
