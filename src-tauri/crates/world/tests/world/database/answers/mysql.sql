CREATE TABLE item (
  id bigint NOT NULL AUTO_INCREMENT, name varchar(20), code char(4), tag varchar(10) COLLATE utf8mb4_bin,
  size enum('small','medium','large','point'), qty int, stock int unsigned, yn char(1), price decimal(10,2),
  big decimal(30,10), serial_no decimal(19,0), weight double, ratio float, opens time, day date, at datetime,
  stamp datetime(3), doc json, PRIMARY KEY (id)
);
INSERT INTO item VALUES
(1, 'Café', 'ab', 'Tag', 'large', 2, 5, 'Y', 10.50, 12345678901234567890.0123456789, 1790123456789012345, 0.1, 0.1, '09:30:00', '2026-01-31', '2026-06-01 09:30:00', '2026-06-01 09:30:00.120', '{"a": 10.5, "b": null, "c": "X"}'),
(2, 'cafe', 'AB ', 'tag', 'small', 3, 0, 'Y', 0.10, 9.5, 1790123456789012346, 0.2, 1234567.8, '23:45:00', '2026-02-28', '2026-06-01 23:59:59.6', '2026-06-02 00:00:00', NULL),
(3, 'a_b', 'c', 'Zed', 'MEDIUM', 1, 7, 'N', 1280.00, -12345678901234567890.0123456788, 9999999999999999999, 2.5, NULL, NULL, NULL, NULL, NULL, NULL),
(4, 'A1', NULL, NULL, NULL, NULL, NULL, 'n', NULL, NULL, 7, NULL, NULL, '00:00:01', '2024-02-29', '2025-12-31 00:00:00', NULL, NULL),
(5, '北京', 'd', 'tag ', 4, 7, 1, 'N', 3.33, 12345678901234567890.0123456788, NULL, 1e20, 2.5, '12:00:00', '2026-12-31', '2026-12-31 12:00:00', NULL, NULL);
CREATE TABLE old (id int, name varchar(20), city varchar(20) CHARACTER SET gbk) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO old VALUES (1, 'a ', '上海'), (2, 'Ａ', '北京'), (3, 'á', '安庆'), (4, '_', 'z'), (5, 'B', 'A');
CREATE VIEW totals AS SELECT yn, SUM(price) AS total, MAX(size) AS size FROM item GROUP BY yn;
