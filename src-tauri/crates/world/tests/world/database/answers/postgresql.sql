CREATE TABLE item (
  id bigint PRIMARY KEY, name varchar(20), code char(4), tag text COLLATE "C", qty integer, few smallint, ok boolean,
  price numeric(10,2), loose numeric, big numeric(30,10), weight double precision, ratio real, opens time, day date,
  at timestamp, token uuid, doc jsonb, picture bytea
);
INSERT INTO item VALUES
(1, 'Café', 'ab', 'Tag', 2, 300, true, 10.50, 10.50, 12345678901234567890.0123456789, 0.1, 0.1, '09:30', '2026-01-31', '2026-06-01 09:30:00.123456', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{"a": 10.50, "b": null, "c": {"d": 1}}', NULL),
(2, 'cafe au lait', 'AB', 'tag', 3, 1, false, 0.10, 10.5, 9.5, 0.2, 1234567.8, '23:45', '2026-02-28', '2026-06-01 23:59:59.5', NULL, NULL, NULL),
(3, 'a_b', 'c', 'Zed', 1, 2, NULL, 1280.00, 9, -12345678901234567890.0123456788, 2.5, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(4, 'A1', NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, '00:00:01', '2024-02-29', '2025-12-31', NULL, NULL, NULL),
(5, '北京', 'd', '_', 7, 3, true, 3.33, -0.001, 12345678901234567890.0123456788, 1e20, 2.5, '12:00', '2026-12-31', '2026-12-31 12:00', NULL, NULL, NULL);
CREATE TYPE level AS ENUM ('low', 'high', 'why?');
CREATE TABLE task (id serial, level level, tags text[]);
INSERT INTO task (level, tags) VALUES ('high', '{a,b}'), ('why?', NULL), ('low', NULL);
CREATE VIEW totals AS SELECT ok, SUM(price) AS total, AVG(qty) AS mean FROM item GROUP BY ok;
